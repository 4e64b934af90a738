import { and, eq, gt, isNull, not, sql } from 'drizzle-orm';
import { LIVE_STATUSES } from '$lib/domain/status';
import { addUsage, NO_USAGE, type Usage } from '$lib/domain/usage';
import { eventBatch, type Assignment, type EventBatch, type HeardEnding } from '$lib/protocol/dispatches';
import type { ServiceWorkflow } from '$lib/protocol/subjects';
import type { Lease } from '$lib/protocol/trial-work';
import { arms } from '../experiments/schema';
import type { App } from '../platform/app';
import { among } from '../platform/db';
import { newId } from '../platform/ids';
import { canGoOn, withLedger } from '../runs/ledger';
import { runs, trials } from '../runs/schema';
import { holdsLease } from '../runs/transitions';
import { writeToRun } from '../runs/write';
import { unseal } from '../secrets/cipher';
import { hintDispatch } from './hints';
import { dispatchBatches, dispatches, handovers } from './schema';

const BATCHES_AT_ONCE = 20;

/** Its trial is under way or yet to start, or has lost its worker and will be followed by another. */
export const isWanted = sql<boolean>`exists (
  select from ${runs} as run left join ${trials} as trial on trial.id = ${dispatches}.trial_id
  where run.id = ${dispatches}.run_id and ${among(sql`run.status`, LIVE_STATUSES)}
    and (trial.id is null or trial.status in ('running', 'judging', 'lost')))`;

/** What is known of a dispatch's owner. */
export interface Word {
  /** Null while the owner is in touch. */
  silentSince: Date | null;
  /** Why the owner will never take it. */
  refusal?: string;
  /** When an owner that does not speak by itself is to be asked again. */
  againInMs?: number;
}

/** Who may claim a dispatch, or the service that it is sent to. */
export interface Addressee {
  address: string;
  service?: ServiceWorkflow;
}

export interface Attended {
  id: string;
  /** What of its usage earlier trials have already counted. */
  counted: Usage;
  resolves: boolean;
}

/** Picks up the run's dispatch where an earlier trial left it, or else offers a new one. Undefined without the lease. */
export async function attendDispatch(
  app: App,
  lease: Lease,
  { address, service }: Addressee,
  assignment: Assignment,
): Promise<Attended | undefined> {
  const { projectId, experimentId, runId, trialId } = lease;
  const ofRun = eq(dispatches.runId, runId);
  const done = await writeToRun(app, lease, async (tx): Promise<Attended> => {
    const [left] = await tx
      .update(dispatches)
      .set({
        trialId,
        earlierTrialIds: sql`array_remove(${dispatches.earlierTrialIds} || ${dispatches.trialId}, null)`,
      })
      .where(and(ofRun, isWanted))
      .returning();
    if (left) {
      const earlier = await tx.select().from(trials).where(among(trials.id, left.earlierTrialIds));
      await tx.update(handovers).set({ trialId }).where(eq(handovers.id, left.id));
      return { id: left.id, counted: earlier.reduce<Usage>(addUsage, NO_USAGE), resolves: left.resolves };
    }
    const id = newId();
    await tx.delete(dispatches).where(ofRun);
    await tx.insert(dispatches).values({ id, projectId, runId, trialId, address, assignment });
    const armId = sql`(select ${runs.armId} from ${runs} where ${runs.id} = ${runId})`;
    const askAt = service && sql`now()`;
    await tx.insert(handovers).values({ id, projectId, experimentId, armId, runId, trialId, service, askAt });
    return { id, counted: NO_USAGE, resolves: false };
  });
  hintDispatch(app, `owners:${projectId}`);
  return done?.written;
}

export interface DispatchState {
  id: string;
  holderId: string | null;
  abandoned: boolean;
  ending: HeardEnding | undefined;
  createdAt: Date;
  /** As the run shows it. */
  silentSince: Date | null;
}

export async function readDispatch(app: App, id: string): Promise<DispatchState | undefined> {
  const { holderId, abandoned, ending, createdAt } = dispatches;
  const [row] = await app.db
    .select({ id: dispatches.id, holderId, abandoned, ending, createdAt, silentSince: runs.silentSince })
    .from(dispatches)
    .innerJoin(runs, eq(runs.id, dispatches.runId))
    .where(eq(dispatches.id, id));
  return (
    row && { ...row, ending: row.ending ? (JSON.parse(unseal(app, row.ending)) as HeardEnding) : undefined }
  );
}

/** The next few batches after a number. */
export async function readBatches(
  app: App,
  id: string,
  after: number,
): Promise<(EventBatch & { number: number })[]> {
  const rows = await app.db
    .select()
    .from(dispatchBatches)
    .where(and(eq(dispatchBatches.dispatchId, id), gt(dispatchBatches.number, after)))
    .orderBy(dispatchBatches.number)
    .limit(BATCHES_AT_ONCE);
  return rows.map(({ number, sealed }) => ({ number, ...eventBatch.parse(JSON.parse(unseal(app, sealed))) }));
}

/** Shows "no word since …" on the run, or takes it off. Its status stays. */
export async function markSilence(app: App, lease: Lease, silentSince: Date | null): Promise<void> {
  await withLedger(app, lease, async (ledger) => {
    const run = (await ledger.loadByIds([lease.runId])).get(lease.runId);
    if (holdsLease(run, lease.trialId)) ledger.amend(run, { silentSince });
  });
}

export async function withdrawDispatch(app: App, id: string): Promise<void> {
  await app.db.delete(dispatches).where(eq(dispatches.id, id));
}

/** Withdraws a dispatch that nobody has claimed, if another arm could use its slot. Answers whether it did. */
export async function giveWay(app: App, { experimentId }: Lease, id: string): Promise<boolean> {
  const { db } = app;
  const all = await db
    .select({ state: arms.state, tally: arms.tally })
    .from(arms)
    .where(eq(arms.experimentId, experimentId));
  if (!all.some(canGoOn)) return false;
  const unclaimed = and(eq(dispatches.id, id), isNull(dispatches.holderId));
  return (await db.delete(dispatches).where(unclaimed).returning({ id: dispatches.id })).length > 0;
}

export async function sweepDispatches(app: App): Promise<void> {
  await app.db.delete(dispatches).where(not(isWanted));
}
