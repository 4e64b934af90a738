import { and, eq } from 'drizzle-orm';
import { Refusal } from '$lib/domain/refusal';
import type { EventBatch, OwnerEnding } from '$lib/protocol/dispatches';
import { requireRole, type Actor } from '../access/actor';
import { findTree } from '../captures/trees';
import type { App } from '../platform/app';
import { hearEnding } from './endings';
import { hintDispatch } from './hints';
import { addBatch, lockDispatch } from './hold';
import { dispatches, handovers } from './schema';

/** False for a dispatch that is not this project's. */
async function isHolder(app: App, actor: Actor, id: string): Promise<boolean> {
  requireRole(actor, 'member');
  const holderIn = (table: typeof dispatches | typeof handovers): Promise<{ userId: string | null }[]> =>
    app.db
      .select({ userId: table.holderUserId })
      .from(table)
      .where(and(eq(table.id, id), eq(table.projectId, actor.projectId)));
  const row = (await holderIn(dispatches))[0] ?? (await holderIn(handovers))[0];
  if (row && row.userId !== actor.userId) {
    throw new Refusal('forbidden', 'Only the member whose agent took this run can report for it.');
  }
  return row !== undefined;
}

/** A batch that arrives twice or too late changes nothing. */
export async function reportEvents(
  app: App,
  actor: Actor,
  { id, number, ...batch }: EventBatch & { id: string; number: number },
): Promise<{ wanted: boolean }> {
  if (!(await isHolder(app, actor, id))) return { wanted: false };
  const dispatch = await app.db.transaction(async (tx) => {
    const locked = await lockDispatch(tx, id);
    if (!locked?.isOpen) return locked;
    if (batch.capture) await findTree(tx, actor.projectId, batch.capture.tree);
    await addBatch(app, tx, id, number, batch);
    return locked;
  });
  if (dispatch?.isOpen) hintDispatch(app, `dispatch:${id}`);
  return { wanted: dispatch?.isWanted ?? false };
}

export async function reportEnding(
  app: App,
  actor: Actor,
  { id, ending }: { id: string; ending: OwnerEnding },
): Promise<{ wanted: boolean }> {
  if (!(await isHolder(app, actor, id))) return { wanted: false };
  if (ending.kind === 'finished') await findTree(app.db, actor.projectId, ending.tree);
  return { wanted: await hearEnding(app, id, ending) };
}
