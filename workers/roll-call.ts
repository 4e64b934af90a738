import { hostname } from 'node:os';
import type { MachineKind } from '$lib/protocol/machines';
import type { App } from '$lib/server/platform/app';
import { newId } from '$lib/server/platform/ids';
import { ANNOUNCE_EVERY_MS, announceWorker } from '$lib/server/workers/registry';
import type { Share, WorkerRow } from '$lib/server/workers/schema';

/** Tells the other processes that this worker is there, and what it has in hand. */
export class RollCall {
  state: WorkerRow['state'] = 'serving';
  private readonly id = newId();
  private readonly shares = new Map<string, Share>();
  private said = { text: '', at: -Infinity };
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly app: App,
    private readonly machines: WorkerRow['machines'],
    private readonly hasDiskRoom: () => boolean,
  ) {}

  get load(): Share[] {
    return Array.from(this.shares.values(), (share) => ({ ...share }));
  }

  count(experimentId: string, kind: MachineKind, change: 1 | -1): void {
    const key = `${experimentId} ${kind}`;
    const trials = (this.shares.get(key)?.trials ?? 0) + change;
    if (trials === 0) this.shares.delete(key);
    else this.shares.set(key, { experimentId, kind, trials });
  }

  /** Speaks if it has news, or has long been quiet. Answers go in turn, so that a goodbye is the last word. */
  answer(): Promise<void> {
    const speaking = this.turn.then(() => this.speak());
    this.turn = speaking.catch(() => {});
    return speaking;
  }

  private async speak(): Promise<void> {
    const { app, id, machines, load } = this;
    const state = this.state === 'serving' && !this.hasDiskRoom() ? 'diskFull' : this.state;
    const saying = { text: JSON.stringify([state, load]), at: performance.now() };
    if (saying.text === this.said.text && saying.at - this.said.at < ANNOUNCE_EVERY_MS) return;
    const { capacity } = app.config;
    await announceWorker(app, {
      id,
      hostname: hostname(),
      pid: process.pid,
      capacity,
      machines,
      state,
      load,
    });
    this.said = saying;
  }
}
