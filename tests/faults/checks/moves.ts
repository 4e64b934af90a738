// Written from the rules, and with none of the product's own code for them.

/** What one transaction did to one run. */
export interface Move {
  transaction: string;
  experimentId: string;
  runId: string;
  before: string;
  after: string;
  startsTrial: boolean;
  atOnce: number;
  latestAct: string | null;
}

const holdsSlot = (status: string) => status === 'running' || status === 'judging';

/** One transaction can hold several moves: a quick judgement passes through `judging`, and a retry through `queued`. */
function isLegal({ before, after, startsTrial, latestAct }: Move) {
  if (startsTrial) return after === 'running' && (before === 'queued' || holdsSlot(before));
  if (holdsSlot(before)) return after !== 'running';
  if (before === 'errored') return after === 'queued' && /^retry/.test(latestAct ?? '');
  if (before !== 'queued') return false;
  // With fewer attempts allowed, a run that waited for another ends as its last trial did.
  return after === 'errored' || after === 'cancelled' || (after === 'failed' && latestAct === 'attempts');
}

/** Replays the moves, in the order of their commits. */
export function checkMoves(moves: readonly Move[]) {
  const violations: string[] = [];
  const statuses = new Map<string, string>();
  const active = new Map<string, number>();
  const transactions = new Map<string, Move[]>();
  for (const move of moves) {
    const key = `${move.transaction} ${move.experimentId}`;
    transactions.set(key, [...(transactions.get(key) ?? []), move]);
  }
  for (const together of transactions.values()) {
    const { experimentId, atOnce } = together[0]!;
    let count = active.get(experimentId) ?? 0;
    for (const move of together) {
      const { runId, before, after } = move;
      const known = statuses.get(runId) ?? 'queued';
      if (known !== before || !isLegal(move)) violations.push(`Run ${runId} went from ${known} to ${after}`);
      statuses.set(runId, after);
      count += Number(holdsSlot(after)) - Number(holdsSlot(before));
    }
    active.set(experimentId, count);
    // Lowering it kills nothing, so it binds only when a trial starts.
    if (count > atOnce && together.some(({ startsTrial }) => startsTrial))
      violations.push(`Experiment ${experimentId} ran ${count} at once, with ${atOnce} allowed`);
  }
  return violations;
}
