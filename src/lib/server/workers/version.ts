import { sql } from 'drizzle-orm';
import { projects } from '../access/schema';
import { among, type Db } from '../platform/db';
import { isSilent, silentFrom } from './registry';
import { workers } from './schema';

/** When a worker last spoke or fell silent. A counter would miss the second, which nobody is there to write. */
const lastChange = sql`(
  select coalesce(extract(epoch from max(case when ${isSilent} then ${silentFrom} else ${workers.seenAt} end)), 0) * 1000
  from ${workers})::bigint`;

/** The versions of `workers:PROJECT`, which rise with any change to a worker or to the project's experiments. */
export function fleetVersions(
  db: Db,
  ids: string[],
  projectId?: string,
): Promise<{ id: string; version: number }[]> {
  return db
    .select({ id: projects.id, version: sql`${projects.version} + ${lastChange}`.mapWith(Number) })
    .from(projects)
    .where(among(projects.id, projectId ? ids.filter((id) => id === projectId) : ids));
}
