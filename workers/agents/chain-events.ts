import { addUsage, NO_USAGE, type Usage } from '$lib/domain/usage';
import type { AgentEvent, SpanEvent } from '$lib/protocol/events';
import type { TrialPorts } from '../trial-context';

interface LinkEvents {
  report: TrialPorts['report'];
  /** Gives what the link has used. */
  end: (status: 'ok' | 'error', output: string) => Promise<Usage>;
}

/** Makes one trajectory of a chain's links: a span for each, which holds its own, and steps that count on. */
export class ChainEvents {
  #nextStep = 0;

  constructor(private readonly report: TrialPorts['report']) {}

  async begin(place: number, { key }: { key: string }, input: string): Promise<LinkEvents> {
    const span = { type: 'span', id: `link-${place}` } as const;
    const firstStep = this.#nextStep;
    const begun = new Set<string | undefined>();
    let usage = NO_USAGE;

    const nested = (event: SpanEvent): SpanEvent => {
      const [id, parent] = [event.id, event.parent].map((own) => own && `${span.id}/${own}`);
      const isUpdate = id !== undefined && begun.has(id);
      begun.add(id);
      if (parent || isUpdate) return { ...event, id, parent };
      return { ...event, id, parent: span.id, kind: event.kind ?? 'turn' };
    };
    const placed = (event: AgentEvent): AgentEvent => {
      if (event.type === 'span') return nested(event);
      if (event.type === 'usage') return ((usage = addUsage(usage, event)), event);
      const step = firstStep + event.step;
      this.#nextStep = Math.max(this.#nextStep, step + 1);
      return { ...event, step };
    };

    await this.report([{ ...span, kind: 'tool', name: `Link ${place}: ${key}`, status: 'running', input }]);
    return {
      report: (events) => this.report(events.map(placed)),
      end: async (status, output) => {
        const known = Object.entries(usage).filter(([, value]) => value !== null);
        await this.report([{ ...span, status, output, ...Object.fromEntries(known) }]);
        return usage;
      },
    };
  }
}
