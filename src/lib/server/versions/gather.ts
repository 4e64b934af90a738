import { eq, sql, type SQL } from 'drizzle-orm';
import { scoreOf } from '$lib/domain/score';
import { isLive } from '$lib/domain/status';
import type { ExportedRun } from '$lib/protocol/exports';
import type { FrozenRun } from '$lib/protocol/versions';
import { exportedWhere } from '../exports/read';
import { metricBatches, series } from '../metrics/schema';
import { among, type Db } from '../platform/db';
import { readFigures } from '../results/compare';
import { runs, trials } from '../runs/schema';
import { runLabels } from '../tracking/schema';

const BATCH_BYTES = 4 * 1024 * 1024;
const BYTES_A_SERIES = 300;

/** Cuts a batch again, because one run may have thousands of metrics. */
async function cutByWeight(tx: Db, batch: ExportedRun[]): Promise<ExportedRun[][]> {
  const ids = batch.map(({ id }) => id);
  const rows = await tx.execute<{ id: string; bytes: number }>(sql`
    select run_id id, sum(bytes)::float8 bytes from (
      select run_id, ${BYTES_A_SERIES}::int bytes from ${series} where ${among(series.runId, ids)}
      union all
      select run_id, octet_length(points) + ${BYTES_A_SERIES}::int * cardinality(keys) from ${metricBatches}
      where ${among(metricBatches.runId, ids)}
      union all
      select run_id, octet_length(params::text) + octet_length(tags::text) from ${runLabels}
      where ${among(runLabels.runId, ids)}
    ) weights group by run_id`);
  const weights = new Map(rows.map(({ id, bytes }) => [id, bytes]));
  const parts: ExportedRun[][] = [];
  let bytes = Infinity;
  for (const run of batch) {
    const weight = weights.get(run.id) ?? 0;
    if (bytes + weight > BATCH_BYTES) {
      parts.push([]);
      bytes = 0;
    }
    parts.at(-1)?.push(run);
    bytes += weight;
  }
  return parts;
}

async function readTrials(tx: Db, ids: string[]): Promise<Map<string, FrozenRun['trials']>> {
  const { runId, id, number, attempt, title, status, durationMs, costUsd } = trials;
  const met = sql<boolean[]>`jsonb_path_query_array(${trials.verdicts}, '$[*].met')`;
  const rows = await tx
    .select({ runId, met, id, number, attempt, title, status, durationMs, costUsd })
    .from(trials)
    .where(among(runId, ids))
    .orderBy(runId, number);
  const byRun = new Map<string, FrozenRun['trials']>(ids.map((id) => [id, []]));
  for (const { runId, met, ...trial } of rows)
    byRun.get(runId)?.push({ ...trial, score: scoreOf(met.map((met) => ({ met }))) });
  return byRun;
}

async function completed(tx: Db, batch: ExportedRun[]): Promise<FrozenRun[]> {
  const ids = batch.map(({ id }) => id);
  const rows = await tx
    .select({ id: runs.id, params: runLabels.params, tags: runLabels.tags })
    .from(runs)
    .leftJoin(runLabels, eq(runLabels.runId, runs.id))
    .where(among(runs.id, ids));
  const details = new Map(rows.map((row) => [row.id, row]));
  const trialsOf = await readTrials(tx, ids);
  const figures = await readFigures(tx, ids);
  const place = ({ key, trialId }: FrozenRun['metrics'][number]): string => `${key}\0${trialId ?? ''}`;
  return batch.map((run) => ({
    ...run,
    live: isLive(run.status),
    params: details.get(run.id)?.params ?? {},
    tags: details.get(run.id)?.tags ?? {},
    trials: trialsOf.get(run.id) ?? [],
    metrics: (figures.get(run.id) ?? [])
      .map(({ lastTime: _lastTime, ...figure }) => figure)
      .sort((a, b) => (place(a) < place(b) ? -1 : 1)),
  }));
}

/** The matching runs with their results, in launch order and in batches of bounded size. */
export async function* gatherRuns(tx: Db, matching: SQL | undefined): AsyncGenerator<FrozenRun[]> {
  for await (const batch of exportedWhere(tx, matching, true))
    for (const part of await cutByWeight(tx, batch)) yield completed(tx, part);
}
