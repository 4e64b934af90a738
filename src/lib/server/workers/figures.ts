import { sql, type SQL } from 'drizzle-orm';
import { RUN_STATUSES } from '$lib/domain/status';
import { MACHINE_KINDS } from '$lib/protocol/machines';
import { experiments } from '../experiments/schema';
import type { Db } from '../platform/db';
import { findWorkers, stateOf } from './registry';
import { WORKER_STATES } from '$lib/protocol/workers';

/** Counts over all projects, for an operator. */
export type Figures = Record<'queued' | 'runs' | 'workers', Record<string, number>>;

const each = <T>(keys: readonly string[], value: (key: string) => T): Record<string, T> =>
  Object.fromEntries(keys.map((key) => [key, value(key)]));

const sum = (value: SQL): SQL<number> => sql`coalesce(sum(${value}), 0)`.mapWith(Number);

/** From the experiments' own totals, so no run is read. */
export async function readFigures(db: Db): Promise<Figures> {
  const { tally, machineKind, waiting } = experiments;
  const [totals] = await db
    .select({
      runs: each(RUN_STATUSES, (status) => sum(sql`(${tally} ->> ${status}::text)::bigint`)),
      queued: each(MACHINE_KINDS, (kind) => sum(sql`case when ${machineKind} = ${kind} then ${waiting} end`)),
    })
    .from(experiments);
  const states = (await findWorkers(db)).map(stateOf);
  return {
    runs: totals?.runs ?? {},
    queued: totals?.queued ?? {},
    workers: each(WORKER_STATES, (state) => states.filter((one) => one === state).length),
  };
}
