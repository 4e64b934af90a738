import type { TrajectorySpan } from '$lib/formats/trajectories';
import type { SpanEvent, UsageEvent } from '$lib/protocol/events';
import type { PriceList, Tokens } from '$lib/server/connections/prices';

const KINDS = ['inputTokens', 'outputTokens', 'cachedTokens', 'cacheWriteTokens'] as const;
const FIGURES = [...KINDS, 'costUsd'] as const;
type Spent = Omit<UsageEvent, 'type'>;

function minus(a: Spent, b: Spent): Spent {
  const left: Spent = {};
  for (const figure of FIGURES) if (a[figure] !== undefined) left[figure] = a[figure] - (b[figure] ?? 0);
  return left;
}

function addTo(total: Spent, growth: Spent): void {
  for (const figure of FIGURES)
    if (growth[figure] !== undefined) total[figure] = (total[figure] ?? 0) + growth[figure];
}

/**
 * Prices a CLI's tokens from the connection's price list. The CLI's own cost is not used: it knows no
 * override, and gives a guess or 0 for a model that it does not know.
 */
export class Meter {
  readonly #turns = new Map<string, Spent>();
  readonly #ofTurns: Spent = {};
  readonly #ofAnswers: Spent = {};
  #ofCli: Spent = {};
  #reported: Spent = {};

  constructor(private readonly prices: PriceList) {}

  /** A turn is one request. A later figure for it replaces the earlier. */
  priced(span: TrajectorySpan): SpanEvent {
    if (span.inputTokens === undefined) return { ...span, costUsd: undefined };
    const { inputTokens, outputTokens = 0, cachedTokens = 0, cacheWriteTokens = 0 } = span;
    const tokens = { inputTokens, outputTokens, cachedTokens, cacheWriteTokens };
    const spent = { ...tokens, costUsd: this.prices.request(tokens) };
    addTo(this.#ofTurns, minus(spent, this.#turns.get(span.id) ?? {}));
    this.#turns.set(span.id, spent);
    return { ...span, costUsd: spent.costUsd };
  }

  /** What brings the trial's usage to these totals, which also hold requests that no turn shows. */
  reach(totals: Tokens): UsageEvent[] {
    const rest = minus(totals, this.#ofTurns);
    for (const kind of KINDS) rest[kind] &&= Math.max(0, rest[kind]);
    const ofRest = this.prices.total(rest);
    const costUsd = ofRest === undefined ? undefined : ofRest + (this.#ofTurns.costUsd ?? 0);
    this.#ofCli = minus({ ...totals, costUsd }, {});
    return this.news();
  }

  /** Takes the tokens of one answer that passes the proxy. A later figure for it replaces the earlier. */
  answer(): (tokens: Tokens) => void {
    let counted: Spent = {};
    return (tokens) => {
      const spent = { ...tokens, costUsd: this.prices.request(tokens) };
      addTo(this.#ofAnswers, minus(spent, counted));
      counted = spent;
    };
  }

  /** The proxy also sees what the CLI's commands ask for, and the CLI may know of an answer that told nothing. */
  news(): UsageEvent[] {
    const now = { ...this.#ofCli };
    for (const figure of FIGURES) {
      const seen = this.#ofAnswers[figure];
      if (seen !== undefined) now[figure] = Math.max(seen, now[figure] ?? 0);
    }
    if (FIGURES.every((figure) => now[figure] === this.#reported[figure])) return [];
    const growth = minus(now, this.#reported);
    this.#reported = { ...this.#reported, ...now };
    return [{ type: 'usage', ...growth }];
  }
}
