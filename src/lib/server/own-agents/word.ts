import { and, arrayContains, eq, or } from 'drizzle-orm';
import type { DispatchState, Word } from '../dispatches/attend';
import type { Db } from '../platform/db';
import { isOnline } from './read';
import { copies } from './schema';

/** Asks after the copy that holds a dispatch, or else after those that could claim it. */
export async function wordOfCopies(
  db: Db,
  { projectId, key, address }: { projectId: string; key: string; address: string },
  { holderId, createdAt }: DispatchState,
): Promise<Word> {
  const concerned = holderId
    ? eq(copies.id, holderId)
    : or(arrayContains(copies.serves, [address]), arrayContains(copies.declares, [key]));
  const { serves, state, heardAt } = copies;
  const known = await db
    .select({ serves, state, heardAt, isOnline })
    .from(copies)
    .where(and(eq(copies.projectId, projectId), concerned))
    .orderBy(heardAt);
  const able = holderId ? known : known.filter((copy) => copy.serves.includes(address));
  if (able.some((copy) => copy.isOnline)) return { silentSince: null };
  if (known.some((copy) => copy.isOnline) && able.every((copy) => copy.state === 'gone')) {
    const refusal = `crossrun dev no longer serves the version of "${key}" that this experiment pins. Undo the edit and retry the run, or launch the latest version.`;
    return { silentSince: null, refusal };
  }
  return { silentSince: able.at(-1)?.heardAt ?? createdAt };
}
