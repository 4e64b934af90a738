import { inspect } from 'node:util';
import { addUsage, NO_USAGE } from '$lib/domain/usage';
import type { AgentEvent } from '$lib/protocol/events';
import type { Lease, TrialEnding } from '$lib/protocol/trial-work';
import { compactMetrics } from '$lib/server/metrics/compact';
import { recordMetricEvents } from '$lib/server/metrics/record';
import type { App } from '$lib/server/platform/app';
import { newId } from '$lib/server/platform/ids';
import type { Report } from '$lib/server/runs/transitions';
import { writeToRun } from '$lib/server/runs/write';
import type { Masker } from '$lib/server/secrets/masker';
import { recordSpanEvents } from '$lib/server/spans/record';
import { persist } from './persist';

const TAGS = new Set(['type', 'kind', 'status']);

/** Storing an event twice counts once only if it has the same id, or the same time, both times. */
function repeatable(event: AgentEvent, time: number): AgentEvent {
  if (event.type === 'metrics') return { ...event, time: event.time ?? time };
  if (event.type !== 'span' || event.id !== undefined) return event;
  // No later event can name it, so it has ended.
  return { ...event, id: newId(), status: event.status ?? 'ok' };
}

/** Stores what one trial reports, with its secrets masked. */
export class Reporter {
  private usage = NO_USAGE;
  private hasMetrics = false;
  private readonly warnings = new Set<string>();

  constructor(
    private readonly app: App,
    private readonly lease: Lease,
    private readonly masker: Masker,
    private readonly signal: AbortSignal,
    private readonly send: (report: Report) => Promise<unknown>,
  ) {}

  async events(reported: AgentEvent[]): Promise<void> {
    const { lease } = this;
    const now = Date.now();
    const events = reported.map((event) => repeatable(this.masked(event), now));
    const spent = events.filter((event) => event.type === 'usage');
    const spans = events.filter((event) => event.type === 'span');
    const steps = events.filter((event) => event.type === 'metrics' || event.type === 'step');
    this.hasMetrics ||= steps.length > 0;
    try {
      if (spent.length > 0) {
        const usage = (this.usage = spent.reduce(addUsage, this.usage));
        await this.persist(() => this.send({ kind: 'usage', lease, usage }));
      }
      if (spans.length + steps.length === 0) return;
      const done = await this.persist(() =>
        writeToRun(this.app, lease, async (tx, version) => [
          ...(steps.length > 0 ? await recordMetricEvents(tx, { ...lease, version }, steps) : []),
          ...(spans.length > 0 ? await recordSpanEvents(tx, { ...lease, version }, spans) : []),
        ]),
      );
      for (const warning of done?.written ?? []) this.warnings.add(warning);
    } catch (error) {
      this.logError(error);
      this.warnings.add('Some events could not be stored. The worker log has the details.');
    }
  }

  /** Not awaited: a quick judgement then shares one transaction with the ending. */
  judging(): void {
    this.send({ kind: 'judging', lease: this.lease }).catch((error: unknown) => this.app.log.debug(error));
  }

  /** Packs the trial's metrics, also when it was cancelled. They read the same if this fails. */
  async compact(): Promise<void> {
    const { projectId, runId } = this.lease;
    if (!this.hasMetrics) return;
    await writeToRun(this.app, { projectId, runId }, (tx) => compactMetrics(tx, runId)).catch(
      (error: unknown) => this.app.log.warn(error),
    );
  }

  async end(ending: TrialEnding): Promise<void> {
    const whole =
      'warnings' in ending ? { ...ending, warnings: [...ending.warnings, ...this.warnings] } : ending;
    await this.persist(() => this.send({ kind: 'end', lease: this.lease, ending: this.masked(whole) }));
  }

  logError(error: unknown): void {
    this.app.log.error(this.masker.text(inspect(error, { maxStringLength: null })));
  }

  private persist<T>(query: () => Promise<T>): Promise<T> {
    return persist(this.app, query, this.signal);
  }

  /** Field by field, so that no secret can change what kind of thing it is. */
  private masked<T extends object>(fields: T): T {
    if (this.masker.isEmpty) return fields;
    const entries = Object.entries<unknown>(fields as Record<string, unknown>);
    return Object.fromEntries(
      entries.map(([name, value]) => [name, TAGS.has(name) ? value : this.masker.value(value)]),
    ) as T;
  }
}
