import { and, getTableColumns, lt, ne, sql } from 'drizzle-orm';
import type { MachineKind } from '$lib/protocol/machines';
import type { App } from '../platform/app';
import type { Db } from '../platform/db';
import { hint } from '../platform/hints';
import { workers, type WorkerRow } from './schema';
import type { WorkerView } from '$lib/protocol/workers';

export const ANNOUNCE_EVERY_MS = 5_000;

/** When a worker that says no more counts as silent. */
export const silentFrom = sql`${workers.seenAt} + interval '20 seconds'`;
export const isSilent = sql<boolean>`(${silentFrom} <= now())`;
const isPresent = ne(workers.state, 'stopped');
const online = and(isPresent, sql`not ${isSilent}`);

export async function announceWorker(
  app: App,
  worker: Omit<typeof workers.$inferInsert, 'seenAt'>,
): Promise<void> {
  const { state, load } = worker;
  await app.db
    .insert(workers)
    .values(worker)
    .onConflictDoUpdate({ target: workers.id, set: { state, load, seenAt: sql`now()` } });
  hint(app, ['workers:*']);
}

export async function forgetSilentWorkers(db: Db): Promise<void> {
  await db.delete(workers).where(lt(workers.seenAt, sql`now() - interval '1 hour'`));
}

export async function countWorkers(db: Db): Promise<number> {
  return db.$count(workers, online);
}

/** Why none of these workers can run this kind of machine, with the remedy; null if one can. */
export function problemAmong(some: Pick<WorkerRow, 'machines'>[], kind: MachineKind): string | null {
  const problems = some.map(({ machines }) => machines[kind]);
  if (problems.length > 0) return problems.includes(null) ? null : (problems[0] ?? null);
  const flag = { sandbox: '', host: ' --allow-host', container: ' --allow-containers' }[kind];
  return `No worker that runs ${kind} machines is online. Start one with \`crossrun worker${flag}\`.`;
}

/** Why a launch on this kind of machine is refused; null if it is not. */
export async function machineProblem(db: Db, kind: MachineKind): Promise<string | null> {
  const some = await db.select({ machines: workers.machines }).from(workers).where(online);
  // Between two workers of a rolling restart, sandboxed runs can wait. Other kinds need an operator's word.
  return some.length === 0 && kind === 'sandbox' ? null : problemAmong(some, kind);
}

export type KnownWorker = WorkerRow & { silent: boolean };

/** All but those that have said goodbye. */
export function findWorkers(db: Db): Promise<KnownWorker[]> {
  return db
    .select({ ...getTableColumns(workers), silent: isSilent })
    .from(workers)
    .where(isPresent)
    .orderBy(workers.hostname, workers.id);
}

export function trialsOf({ load }: Pick<WorkerRow, 'load'>, kind?: MachineKind): number {
  return load.reduce((sum, share) => sum + (!kind || share.kind === kind ? share.trials : 0), 0);
}

export function stateOf({ silent, state }: KnownWorker): WorkerView['state'] {
  return silent ? 'silent' : state === 'stopped' ? 'draining' : state;
}
