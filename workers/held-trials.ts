import type { App } from '$lib/server/platform/app';
import { drizzleOn } from '$lib/server/platform/driver';
import { renewLeases } from '$lib/server/runs/leases';
import { hasRoom } from './machines/disk-room';

/** Why a trial was stopped from outside. */
export type Stop = 'revoked' | 'silent' | 'full' | 'shutdown';

interface Held {
  controller: AbortController;
  confirmedAt: number;
}

/** The trials that this worker is carrying out. Each is stopped as soon as its lease may be gone. */
export class HeldTrials {
  private readonly trials = new Map<string, Held>();
  private stopping = false;

  private hadRoom = true;

  constructor(private readonly app: App) {}

  canTakeMore(): boolean {
    const { config, log } = this.app;
    const had = this.hadRoom;
    this.hadRoom = hasRoom(config.dataDir, 'toStart');
    if (had && !this.hadRoom)
      log.warn(`The disk of ${config.dataDir} is full. No trial starts here until it has room.`);
    return this.hadRoom;
  }

  async hold<T>(trialId: string, run: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const controller = new AbortController();
    if (this.stopping) controller.abort('shutdown' satisfies Stop);
    this.trials.set(trialId, { controller, confirmedAt: performance.now() });
    try {
      return await run(controller.signal);
    } finally {
      this.trials.delete(trialId);
    }
  }

  async heartbeat(): Promise<void> {
    const asked = [...this.trials];
    if (asked.length === 0) return;
    const askedAt = performance.now();
    const { byKey, config } = this.app;
    // It must not queue behind writes that wait for a lock, nor wait for ever on a connection that has died.
    const db = drizzleOn(byKey, AbortSignal.timeout(Math.ceil(config.leaseSeconds * 1000)));
    const kept = await renewLeases(
      { ...this.app, db },
      asked.map(([id]) => id),
    );
    for (const [id, held] of asked) {
      if (kept.has(id)) held.confirmedAt = askedAt;
      else held.controller.abort('revoked' satisfies Stop);
    }
  }

  /** Cut off from Postgres, a worker must assume that its runs have gone to another. */
  stopUnconfirmed(): void {
    const oldest = performance.now() - this.app.config.leaseSeconds * 1000;
    for (const { controller, confirmedAt } of this.trials.values()) {
      if (confirmedAt < oldest) controller.abort('silent' satisfies Stop);
    }
  }

  /** A write that failed would pass for the agent's fault. Every trial goes, since keeping the passes would skew the result. */
  stopIfDiskIsFull(): void {
    if (this.trials.size === 0 || hasRoom(this.app.config.dataDir, 'toGoOn')) return;
    for (const { controller } of this.trials.values()) controller.abort('full' satisfies Stop);
  }

  handBack(): void {
    this.stopping = true;
    for (const { controller } of this.trials.values()) controller.abort('shutdown' satisfies Stop);
  }
}
