import type { Load } from '../load';
import { until } from '../rig/patience';
import type { Stack } from '../rig/stack';
import { checkLeftovers } from './leftovers';
import { checkMoves, type Move } from './moves';
import { checkText, checkViewers } from './pages';
import { checkExportedSpans, checkPoints } from './reports';
import { checkRuns, isWhole, storedRuns } from './runs';
import { checkTotals } from './totals';

const STUCK_MS = 90_000;
const CATCH_UP_MS = 45_000;

/** Waits for as long as runs keep ending. Those that are left then fail the checks. */
export async function runsToEnd({ sql }: Stack) {
  const countLive = async () =>
    (await sql`select from runs where origin = 'launched' and status in ('queued', 'running', 'judging')`)
      .length;
  for (let live = Infinity; live > 0;) {
    const before = live;
    if (!(await until(async () => (live = await countLive()) < before, STUCK_MS))) return;
  }
}

/** For what may lag behind the database, and has to catch up. */
async function inTheEnd(check: () => Promise<string[]> | string[]) {
  return (await until(async () => (await check()).length === 0, CATCH_UP_MS)) ? [] : check();
}

/** Call it once nothing moves. */
export async function checkRound(stack: Stack, { launches, scripts, typists, viewers }: Load) {
  const { sql } = stack;
  const runs = await storedRuns(stack);
  const moves = await sql<Move[]>`select * from observed.moves order by number`;
  const lateWrites = await sql`select distinct * from observed.late_writes`;
  const series = await checkPoints(stack, scripts, runs);
  const trials = runs.flatMap((run) => run.trials);
  const violations = [
    ...checkMoves(moves),
    ...lateWrites.map(({ trialId, what }) => `Trial ${trialId} got ${what} after it had ended`),
    ...checkRuns(runs, launches),
    ...series.violations,
    ...(await checkExportedSpans(stack, scripts)),
    ...(await inTheEnd(() => checkText(stack, typists))),
    ...(await inTheEnd(() => checkViewers(stack, viewers))),
    ...(await inTheEnd(() => checkLeftovers(stack))),
    ...(await checkTotals(stack)),
    ...stack.violations,
    ...stack.programs.flatMap(({ crashes }) => crashes),
  ];
  const figures = {
    'sandboxed runs': runs.filter(({ agent }) => agent !== 'own').length,
    'runs of an own agent': runs.filter(({ agent }) => agent === 'own').length,
    'experiments deleted': launches.deleted.size,
    trials: trials.length,
    'trials lost or handed back': trials.filter(({ status }) => status === 'lost').length,
    'trials lost past the free three': trials.filter((one) => one.status === 'errored' && !isWhole(one))
      .length,
    moves: moves.length,
    points: series.points,
    spans: scripts.spans.length + trials.filter(isWhole).flatMap(({ spans }) => spans).length,
    keystrokes: typists.typed.keystrokes,
    viewers: viewers.length,
  };
  const losses = trials.flatMap((one) => (one.status !== 'cancelled' && !isWhole(one) ? `${one.error}` : []));
  return { violations, figures, losses };
}
