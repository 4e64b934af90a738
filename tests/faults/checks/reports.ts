import pLimit from 'p-limit';
import type { Scripts } from '../load/scripts';
import { insist, isFinal } from '../rig/patience';
import type { Stack } from '../rig/stack';
import { isWhole, type StoredRun } from './runs';

const POINTS_A_TRIAL = 2;

/** The download holds every point that was stored, also one that a later point replaced. */
async function checkSeries({ api }: Stack, id: string, trial: string | undefined, acknowledged: number) {
  const csv = await insist(async () =>
    (await api('GET /runs/:id/history', { id, trial, key: 'value' })).text(),
  ).catch((error: unknown) => (isFinal(error) ? '' : Promise.reject(error)));
  const points = csv.split('\n').slice(1, -1);
  const wrong = points.findIndex((line, step) => !new RegExp(`^${step},[^,]+,${step},false$`).test(line));
  if (wrong >= 0) return [`Run ${id} has the point "${points[wrong]}" in place of step ${wrong}`];
  return points.length < acknowledged ? [`Run ${id} has ${points.length} of ${acknowledged} points`] : [];
}

/** What scripts had acknowledged, and all that each agent wrote in a trial that it finished. */
export async function checkPoints(stack: Stack, { points }: Scripts, runs: StoredRun[]) {
  const series = [
    ...[...points].map(([id, count]) => [id, undefined, count] as const),
    ...runs.flatMap((run) =>
      run.trials.filter(isWhole).map(({ id }) => [run.id, id, POINTS_A_TRIAL] as const),
    ),
  ];
  const inTurn = pLimit(4);
  const found = await Promise.all(series.map(([...one]) => inTurn(() => checkSeries(stack, ...one))));
  return { violations: found.flat(), points: series.reduce((sum, [, , count]) => sum + count, 0) };
}

export async function checkExportedSpans({ sql }: Stack, { spans }: Scripts) {
  const rows = await sql`
    select name, count(*)::int as times, bool_or(parent_id is not null and parent_position is null) as is_orphan
    from spans where name like 'exported %' group by name`;
  const stored = new Map(rows.map((row) => [row.name, row]));
  return spans.flatMap((name) => {
    const { times = 0, isOrphan = false } = stored.get(name) ?? {};
    if (isOrphan) return `The span "${name}" has lost its parent`;
    return times === 1 ? [] : `The span "${name}" is stored ${times} times`;
  });
}
