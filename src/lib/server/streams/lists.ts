import { eq, sql } from 'drizzle-orm';
import type { StreamName } from '$lib/domain/streams';
import { projects } from '../access/schema';
import type { App } from '../platform/app';
import type { Db } from '../platform/db';
import { hint } from '../platform/hints';

type ListKind = 'schedules' | 'deliveries' | 'evaluations';

/** Call it last in its transaction, as the ledger locks the project's row last, and hint the stream after it. */
export async function raiseList(tx: Db, kind: ListKind, projectId: string): Promise<StreamName> {
  const counter = `${kind}Version` as const;
  await tx
    .update(projects)
    .set({ [counter]: sql`${projects[counter]} + 1` })
    .where(eq(projects.id, projectId));
  return `${kind}:${projectId}`;
}

/** Makes a change in one transaction, and tells the pages that show this list of the project to load it again. */
export async function changeList<T>(
  app: App,
  kind: ListKind,
  projectId: string,
  change: (tx: Db) => Promise<T>,
): Promise<T> {
  const [result, stream] = await app.db.transaction(
    async (tx) => [await change(tx), await raiseList(tx, kind, projectId)] as const,
  );
  hint(app, [stream]);
  return result;
}
