// The first page of a large run table. CROSSRUN_BENCH_SCALE=0.1 shrinks the experiments.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import postgres from 'postgres';
import { inParallel, medianMs, report } from './measure';
import { mlflowAddresses } from './peer';
import type { Server } from './server';
import { connectTo } from './tracker';

const SCALE = Number(process.env.CROSSRUN_BENCH_SCALE ?? 1);
const START = 1_700_000_000_000;
const ROUNDS = 21;

type Tracker = ReturnType<typeof connectTo>;

const newExperiment = async (to: Tracker): Promise<string> =>
  (await to.call('/experiments/create', { name: randomUUID() })).experiment_id;

/** Each run has 10 params, 3 tags and 5 metrics. A tenth of the runs share a param's value. */
async function seed({ databaseUrl }: Server, own: Tracker, count: number) {
  const id = await newExperiment(own);
  const sql = postgres(databaseUrl, { max: 1 });
  await sql`insert into runs (id, project_id, experiment_id, position, origin, name, status, started_at, ended_at)
    select md5(id || i), project_id, id, i - 1, 'tracked', 'run-' || i, 'passed',
      to_timestamp((${START}::bigint + i) / 1000.0), to_timestamp((${START}::bigint + i) / 1000.0 + 1)
    from experiments, generate_series(1, ${count}::int) i where id = ${id}`;
  await sql`update experiments set next_position = ${count}, tally = tally || ${sql.json({ passed: count })} where id = ${id}`;
  await sql`insert into run_labels (run_id, params, tags)
    select id, (select jsonb_object_agg('p' || k, ((position + 1) % 10)::text) from generate_series(1, 10) k),
      '{"t1": "v", "t2": "v", "t3": "v"}'
    from runs where experiment_id = ${id}`;
  await sql`insert into label_index (run_id, experiment_id, kind, key, value)
    select id, experiment_id, kind, key, value from runs join run_labels on run_id = id,
      lateral (values ('param', params), ('tag', tags)) kinds(kind, labels), jsonb_each_text(labels)
    where experiment_id = ${id}`;
  await sql`insert into series (id, run_id, experiment_id, key, last, last_step, last_time, tail_step)
    select id || k, id, experiment_id, 'm' || k, random(), 0, 1, 0
    from runs, generate_series(1, 5) k where experiment_id = ${id}`;
  await sql`vacuum analyze`;
  await sql.end();
  return id;
}

async function seedPeer(peer: Tracker, count: number) {
  const id = await newExperiment(peer);
  const database = process.env.CROSSRUN_BENCH_MLFLOW_DATABASE;
  if (!database) {
    const keyed = (prefix: string, length: number, fields: () => object) =>
      Array.from({ length }, (_, k) => ({ key: `${prefix}${k + 1}`, ...fields() }));
    await inParallel(count, 4, async (index) => {
      const { run } = await peer.call('/runs/create', { experiment_id: id, start_time: START + index + 1 });
      await peer.call('/runs/log-batch', {
        run_id: run.info.run_id,
        params: keyed('p', 10, () => ({ value: String((index + 1) % 10) })),
        tags: keyed('t', 3, () => ({ value: 'v' })),
        metrics: keyed('m', 5, () => ({ value: Math.random(), timestamp: 1, step: 0 })),
      });
    });
    return id;
  }
  const sql = postgres(database, { max: 1 });
  const each = (keys: number) =>
    sql`from runs, generate_series(1, ${keys}::int) k where experiment_id = ${id}`;
  await sql`insert into runs
      (run_uuid, name, source_type, user_id, status, start_time, end_time, lifecycle_stage, artifact_uri, experiment_id)
    select md5(${id}::text || '-' || i), 'run-' || i, 'LOCAL', 'bench', 'FINISHED', ${START}::bigint + i,
      ${START}::bigint + i + 1000, 'active', 'mlflow-artifacts:/' || i, ${id}
    from generate_series(1, ${count}::int) i`;
  await sql`insert into params (key, value, run_uuid) select 'p' || k, (start_time % 10)::text, run_uuid ${each(10)}`;
  await sql`insert into tags (key, value, run_uuid) select 't' || k, 'v', run_uuid ${each(3)}`;
  await sql`insert into latest_metrics (key, value, timestamp, step, is_nan, run_uuid)
    select 'm' || k, random(), 1, 0, false, run_uuid ${each(5)}`;
  await sql`vacuum analyze runs, params, tags, latest_metrics`;
  await sql.end();
  return id;
}

const WORKLOADS = [
  { label: 'newest', byMetric: false, filtered: false },
  { label: 'by metric', byMetric: true, filtered: false },
  { label: 'filtered, newest', byMetric: false, filtered: true },
  { label: 'filtered, by metric', byMetric: true, filtered: true },
];
type Workload = (typeof WORKLOADS)[number];

async function warmMs(read: () => Promise<unknown>) {
  await medianMs(read, ROUNDS);
  return medianMs(read, ROUNDS);
}

async function searchMs(to: Tracker, id: string, { byMetric, filtered }: Workload) {
  const body = to.bytes({
    experiment_ids: [id],
    max_results: 100,
    order_by: [byMetric ? 'metrics.m1 DESC' : 'attributes.start_time DESC'],
    filter: filtered ? "params.p1 = '3'" : '',
  });
  const read = () => to.send('/api/2.0/mlflow/runs/search', body);
  const { runs } = JSON.parse(await read());
  assert.deepEqual([runs.length, runs[99].data.params.length, runs[99].data.metrics.length], [100, 10, 5]);
  return warmMs(read);
}

async function tableMs(own: Tracker, id: string, count: number, { byMetric, filtered }: Workload) {
  const sort = byMetric ? 'metric.m1' : 'startedAt';
  const query = `sort=${sort}&order=desc&columns=metric.m1&columns=param.p1${filtered ? '&where=param.p1=3' : ''}`;
  const read = () => own.send(`/api/v1/experiments/${id}/runs?${query}`);
  const { items, total } = JSON.parse(await read());
  const values = items.map(
    (run: { cells: Record<string, number>; startedAt: string }) =>
      run.cells[sort] ?? Date.parse(run.startedAt),
  );
  assert.deepEqual(
    values,
    values.toSorted((a: number, b: number) => b - a),
  );
  assert.deepEqual([items.length, total], [100, filtered ? count / 10 : count]);
  return warmMs(read);
}

export default async function bench(server: Server) {
  const own = connectTo(server.url, server.token);
  const [address] = mlflowAddresses;
  const [few, many] = [10_000 * SCALE, 100_000 * SCALE];
  const peerMs = new Map<Workload, number>();
  if (address) {
    const peer = connectTo(address);
    const id = await seedPeer(peer, few);
    for (const workload of WORKLOADS) peerMs.set(workload, await searchMs(peer, id, workload));
  }
  const fewMs = new Map<string, number>();
  for (const count of [few, many]) {
    const id = await seed(server, own, count);
    for (const workload of WORKLOADS)
      for (const [way, ms] of [
        ['table', await tableMs(own, id, count, workload)],
        ['MLflow search', await searchMs(own, id, workload)],
      ] as const) {
        const what = `${workload.label}, ${way}`;
        const beside =
          count === few ? { MLflow: peerMs.get(workload) } : { [`${few} runs`]: fewMs.get(what) };
        report(`100 of ${count} runs, ${what}`, ms, 'ms', beside);
        fewMs.set(what, ms);
      }
  }
}
