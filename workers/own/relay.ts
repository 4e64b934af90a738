import { addUsage, NO_USAGE, type Usage } from '$lib/domain/usage';
import type { AgentEvent, UsageEvent } from '$lib/protocol/events';
import { recordCaptures } from '$lib/server/captures/record';
import { readBatches, type Attended } from '$lib/server/dispatches/attend';
import { writeToRun } from '$lib/server/runs/write';
import { persist } from '../persist';
import type { Trial } from '../trial-context';

const SPENDING = ['inputTokens', 'outputTokens', 'cachedTokens', 'cacheWriteTokens', 'costUsd'] as const;

/**
 * Stores a dispatch's events with the trial. A trial that picks one up gets them all from the start, so its
 * trajectory and series are whole, but only the usage that no earlier trial has counted.
 */
export class Relay {
  #number = 0;
  #spent = NO_USAGE;
  #counted: Usage;

  constructor(
    private readonly trial: Trial,
    private readonly dispatch: Attended,
  ) {
    this.#counted = { ...dispatch.counted };
  }

  async catchUp(): Promise<void> {
    const { work, ports, signal } = this.trial;
    const { app } = ports;
    for (;;) {
      const batches = await persist(app, () => readBatches(app, this.dispatch.id, this.#number), signal);
      if (batches.length === 0) return;
      for (const { number, events, capture } of batches) {
        signal.throwIfAborted();
        await ports.report(this.#own(events));
        if (capture) {
          await persist(
            app,
            () => writeToRun(app, work, (tx) => recordCaptures(tx, work, [{ kind: 'step', ...capture }])),
            signal,
          );
        }
        this.#number = number;
      }
    }
  }

  #own(events: AgentEvent[]): AgentEvent[] {
    const spending = events.filter((event) => event.type === 'usage');
    // The workspace is with the owner, so the worker's own has nothing to capture.
    const others = events.flatMap((event): AgentEvent[] =>
      event.type === 'usage' ? [] : [event.type === 'step' ? { ...event, capture: false } : event],
    );
    this.#spent = spending.reduce<Usage>(addUsage, this.#spent);
    const uncounted: UsageEvent = { type: 'usage' };
    for (const key of SPENDING) {
      const [spent, counted] = [this.#spent[key], this.#counted[key]];
      if (spent === null || (counted !== null && spent <= counted)) continue;
      uncounted[key] = spent - (counted ?? 0);
      this.#counted[key] = spent;
    }
    return spending.length > 0 ? [...others, uncounted] : others;
  }
}
