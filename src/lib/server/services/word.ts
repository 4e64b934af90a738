import { eq, sql } from 'drizzle-orm';
import type { Word } from '../dispatches/attend';
import { handovers } from '../dispatches/schema';
import type { App } from '../platform/app';
import { askService } from './ask';

const SOONEST_MS = 100;

async function readWord(app: App, id: string): Promise<Word> {
  const { heardAt, trouble, askAt } = handovers;
  const [row] = await app.db
    .select({
      heardAt,
      trouble,
      dueInMs: sql<number | null>`extract(epoch from ${askAt} - now())::float8 * 1000`,
    })
    .from(handovers)
    .where(eq(handovers.id, id));
  return { silentSince: row?.trouble ? row.heardAt : null, againInMs: row?.dueInMs ?? undefined };
}

/** Asks the service after a dispatch, if it is time to. */
export async function wordOfService(app: App, id: string, signal: AbortSignal): Promise<Word> {
  const known = await readWord(app, id);
  if (known.againInMs === undefined || known.againInMs > 0) return known;
  await askService(app, id, signal);
  const { silentSince, againInMs = 0 } = await readWord(app, id);
  return { silentSince, againInMs: Math.max(againInMs, SOONEST_MS) };
}
