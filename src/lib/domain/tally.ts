import { isLive, RUN_STATUSES, type Outcome, type RunStatus } from './status';
import { addKnown, roundUsd } from './usage';

const SUMS = ['durationMs', 'costUsd', 'judgeCostUsd', 'inputTokens', 'outputTokens'] as const;
type Sum = (typeof SUMS)[number];
type Counter =
  | RunStatus
  | Sum
  | `${Sum}Known`
  | 'refused'
  | 'firstPassed'
  | 'firstEnded'
  | 'retried'
  | 'silent'
  | 'childCostUsd';

/** Additive totals over runs, so that a change to one run never needs a recount. Absent means zero. */
export type Tally = Partial<Record<Counter, number>>;

export interface Tallied extends Record<Sum, number | null> {
  status: RunStatus;
  refused: boolean;
  firstOutcome: Outcome | null;
  attemptsUsed: number;
  silentSince?: Date | string | null;
}

/** Adds a run to a tally, or with -1 takes it out again. */
export function count(tally: Tally, run: Tallied, times = 1): Tally {
  const add = (counter: Counter, amount = 1): void => {
    tally[counter] = (tally[counter] ?? 0) + times * amount;
  };
  add(run.status);
  if (run.refused) add('refused');
  if (run.firstOutcome) add('firstEnded');
  if (run.firstOutcome === 'passed') add('firstPassed');
  if (run.attemptsUsed > 1) add('retried');
  if (run.silentSince && isLive(run.status)) add('silent');
  for (const sum of SUMS) {
    const value = run[sum];
    if (value === null) continue;
    add(sum, value);
    add(`${sum}Known`);
  }
  return tally;
}

/** A child run is outside the totals, but its money is spent all the same. */
export function countChild(tally: Tally, run: Pick<Tallied, 'costUsd' | 'judgeCostUsd'>, times = 1): Tally {
  const cost = addKnown(run.costUsd, run.judgeCostUsd);
  if (cost !== null) tally.childCostUsd = (tally.childCostUsd ?? 0) + times * cost;
  return tally;
}

export function sumOf(tallies: readonly Tally[]): Tally {
  const sum: Tally = {};
  for (const [counter, amount] of tallies.flatMap(Object.entries) as [Counter, number][])
    sum[counter] = (sum[counter] ?? 0) + amount;
  return sum;
}

export interface Rate {
  passed: number;
  of: number;
}

export interface Totals {
  total: number;
  counts: Record<RunStatus, number>;
  refused: number;
  passRate: Rate;
  firstAttemptRate: Rate;
  retriedRuns: number;
  averageDurationMs: number | null;
  costUsd: number | null;
  pricedRuns: number;
  judgeCostUsd: number | null;
  childCostUsd: number | null;
  inputTokens: number | null;
  outputTokens: number | null;
}

export function totalsOf(tally: Tally): Totals {
  const get = (counter: Counter): number => tally[counter] ?? 0;
  const known = (sum: Sum): number | null => (get(`${sum}Known`) > 0 ? get(sum) : null);
  const counts = Object.fromEntries(RUN_STATUSES.map((status) => [status, get(status)])) as Totals['counts'];
  const durationMs = known('durationMs');
  return {
    total: RUN_STATUSES.reduce((total, status) => total + counts[status], 0),
    counts,
    refused: get('refused'),
    passRate: { passed: counts.passed, of: counts.passed + counts.failed + counts.errored - get('refused') },
    firstAttemptRate: { passed: get('firstPassed'), of: get('firstEnded') },
    retriedRuns: get('retried'),
    averageDurationMs: durationMs === null ? null : Math.round(durationMs / get('durationMsKnown')),
    costUsd: roundUsd(known('costUsd')),
    pricedRuns: get('costUsdKnown'),
    judgeCostUsd: roundUsd(known('judgeCostUsd')),
    childCostUsd: roundUsd(tally.childCostUsd ?? null),
    inputTokens: known('inputTokens'),
    outputTokens: known('outputTokens'),
  };
}

export function settledCount({ total, counts }: Pick<Totals, 'total' | 'counts'>): number {
  return total - counts.queued - counts.running - counts.judging;
}
