import { and, eq, isNull, not, sql } from 'drizzle-orm';
import { portable, type EventBatch } from '$lib/protocol/dispatches';
import type { Actor } from '../access/actor';
import type { App } from '../platform/app';
import { among, type Db } from '../platform/db';
import { seal } from '../secrets/cipher';
import { isWanted } from './attend';
import { dispatchBatches, dispatches, handovers, type DispatchRow } from './schema';

/** Wanted, and still waiting for its ending. */
export const isOpen = sql`${and(isNull(dispatches.ending), not(dispatches.abandoned), isWanted)}`;

/** Takes the oldest unclaimed dispatch for one of these addresses. */
export async function claimDispatch(
  db: Db,
  { projectId, userId }: Actor,
  holderId: string,
  addresses: readonly string[],
): Promise<DispatchRow | undefined> {
  const offered = and(eq(dispatches.projectId, projectId), among(dispatches.address, addresses));
  // A row that another holder is claiming is passed over, so that each gets a different one.
  const oldest = db
    .select({ id: dispatches.id })
    .from(dispatches)
    .where(and(offered, isNull(dispatches.holderId), isOpen))
    .orderBy(dispatches.createdAt)
    .limit(1)
    .for('no key update', { skipLocked: true });
  const claim = db.$with('claim').as(
    db
      .update(dispatches)
      .set({ holderId, holderUserId: userId })
      .where(eq(dispatches.id, sql`${oldest}`))
      .returning(),
  );
  const noted = db.$with('noted').as(
    db
      .update(handovers)
      .set({ holderUserId: userId })
      .where(eq(handovers.id, sql`(select id from ${claim})`))
      .returning({ id: handovers.id }),
  );
  const [claimed] = await db.with(claim, noted).select().from(claim);
  return claimed;
}

/** `isWanted` until its trial is over, and `isOpen` until it has its ending. */
export async function lockDispatch(
  tx: Db,
  id: string,
): Promise<{ isWanted: boolean; isOpen: boolean } | undefined> {
  const [row] = await tx
    .select({
      abandoned: dispatches.abandoned,
      hasEnded: sql<boolean>`${dispatches.ending} is not null`,
      isWanted,
    })
    .from(dispatches)
    .where(eq(dispatches.id, id))
    .for('no key update');
  if (!row) return undefined;
  const wanted = row.isWanted && !row.abandoned;
  return { isWanted: wanted, isOpen: wanted && !row.hasEnded };
}

/** A number that is already there counts once. */
export async function addBatch(
  app: App,
  tx: Db,
  dispatchId: string,
  number: number,
  { events, capture }: EventBatch,
): Promise<void> {
  const sealed = seal(app, JSON.stringify({ events: portable(events), capture }));
  await tx.insert(dispatchBatches).values({ dispatchId, number, sealed }).onConflictDoNothing();
}
