import { isDeepStrictEqual } from 'node:util';
import { RUN_STATUSES } from '$lib/domain/status';
import { insist } from '../rig/patience';
import type { Stack } from '../rig/stack';

interface Row {
  experimentId: string;
  armId: string | null;
  status: string;
  refused: boolean;
  firstOutcome: string | null;
  attemptsUsed: number;
  durationMs: number | null;
  costUsd: number | null;
  inputTokens: number | null;
  outputTokens: number | null;
}

function recount(rows: Row[]) {
  const count = (matches: (row: Row) => unknown) => rows.filter(matches).length;
  const known = (key: keyof Row) => rows.flatMap((row) => (row[key] === null ? [] : Number(row[key])));
  const sum = (key: keyof Row) => (known(key).length ? known(key).reduce((a, b) => a + b) : null);
  const duration = sum('durationMs');
  return {
    total: rows.length,
    counts: Object.fromEntries(RUN_STATUSES.map((status) => [status, count((row) => row.status === status)])),
    refused: count((row) => row.refused),
    passRate: {
      passed: count((row) => row.status === 'passed'),
      of: count((row) => ['passed', 'failed', 'errored'].includes(row.status) && !row.refused),
    },
    firstAttemptRate: {
      passed: count((row) => row.firstOutcome === 'passed'),
      of: count((row) => row.firstOutcome),
    },
    retriedRuns: count((row) => row.attemptsUsed > 1),
    averageDurationMs: duration === null ? null : Math.round(duration / known('durationMs').length),
    costUsd: sum('costUsd'),
    pricedRuns: known('costUsd').length,
    inputTokens: sum('inputTokens'),
    outputTokens: sum('outputTokens'),
  };
}

function differences(name: string, shown: object, rows: Row[]) {
  return Object.entries(recount(rows)).flatMap(([tile, right]) => {
    const value: unknown = Reflect.get(shown, tile);
    if (isDeepStrictEqual(value, right)) return [];
    return `${name} shows ${tile} ${JSON.stringify(value)}, and a recount gives ${JSON.stringify(right)}`;
  });
}

/** The totals that the API gives for each experiment and arm, against its runs. */
export async function checkTotals({ api, sql }: Stack) {
  const { items } = await insist(() => api('GET /experiments', { limit: 1000 }));
  const rows = await sql<Row[]>`select * from runs`;
  const held = await sql`
    select id from experiments where machine_kind is not null
    and (waiting <> 0 or active <> 0 or tickets <> '[]' or status <> 'complete')`;
  return [
    ...held.map(({ id }) => `Experiment ${id} is not complete, or still holds slots`),
    ...items.flatMap((experiment) => {
      const own = rows.filter((row) => row.experimentId === experiment.id);
      const ofArms = experiment.arms.flatMap((arm) =>
        differences(
          `Arm ${arm.id}`,
          arm,
          own.filter((row) => row.armId === arm.id),
        ),
      );
      return [...differences(`Experiment ${experiment.id}`, experiment, own), ...ofArms];
    }),
  ];
}
