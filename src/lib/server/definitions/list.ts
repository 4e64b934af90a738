import { and, arrayContains, eq, gt, sql, type SQL } from 'drizzle-orm';
import { z } from 'zod';
import { LIMITS } from '$lib/domain/limits';
import { storable } from '$lib/domain/text';
import type {
  DefinitionFilter,
  DefinitionKind,
  DefinitionQuery,
  DefinitionSummary,
  TagCount,
} from '$lib/protocol/definitions';
import type { List } from '$lib/protocol/operation';
import type { Actor } from '../access/actor';
import type { App } from '../platform/app';
import { among } from '../platform/db';
import { pageOf, readCursor } from '../platform/pages';
import { ofKind } from './save';
import { definitions } from './schema';

export const summaryColumns = {
  id: definitions.id,
  key: definitions.key,
  version: definitions.version,
  preview: definitions.preview,
  kind: definitions.variant,
  tags: definitions.tags,
  archived: definitions.archived,
  updatedAt: definitions.updatedAt,
};

export function matching(
  projectId: string,
  kind: DefinitionKind,
  { q = '', tag = [], key, kind: variants, archived }: DefinitionFilter,
): SQL | undefined {
  const words = storable(q).toLowerCase().match(/\S+/g) ?? [];
  return and(
    ofKind(projectId, kind),
    eq(definitions.archived, archived),
    key === undefined ? undefined : eq(definitions.key, key),
    variants && among(definitions.variant, variants),
    tag.length > 0 ? arrayContains(definitions.tags, tag) : undefined,
    ...words.map((word) => sql`strpos(${definitions.searched}, ${word}) > 0`),
  );
}

export async function listDefinitions(
  app: App,
  actor: Actor,
  kind: DefinitionKind,
  { limit, cursor, ...filter }: DefinitionQuery,
): Promise<List<DefinitionSummary>> {
  const after = readCursor(cursor, z.int32());
  const wanted = matching(actor.projectId, kind, filter);
  const [rows, total] = await Promise.all([
    app.db
      .select({ ...summaryColumns, ordinal: definitions.ordinal })
      .from(definitions)
      .where(and(wanted, after === undefined ? undefined : gt(definitions.ordinal, after)))
      .orderBy(definitions.ordinal)
      .limit(limit + 1),
    app.db.$count(definitions, wanted),
  ]);
  const page = pageOf(rows, limit, total, (last) => last.ordinal);
  const items = page.items.map(({ ordinal: _ordinal, ...row }) => ({
    ...row,
    updatedAt: row.updatedAt.toISOString(),
  }));
  return { ...page, items };
}

export async function listTaskKeys(
  app: App,
  actor: Actor,
  filter: DefinitionFilter,
): Promise<{ keys: string[] }> {
  const rows = await app.db
    .select({ key: definitions.key })
    .from(definitions)
    .where(matching(actor.projectId, 'task', filter))
    .orderBy(definitions.ordinal)
    // One more, so that a launch of them is refused and never cut short.
    .limit(LIMITS.runsPerLaunch + 1);
  return { keys: rows.map(({ key }) => key) };
}

export async function listTaskTags(app: App, actor: Actor): Promise<List<TagCount>> {
  const rows = await app.db.execute<TagCount & { total: number }>(sql`
    select tag, count(*)::int as count, (count(*) over ())::int as total
    from ${definitions}, unnest(${definitions.tags}) as tag
    where ${matching(actor.projectId, 'task', { archived: false })}
    group by tag order by count desc, tag limit ${LIMITS.pageSize}`);
  return { items: rows.map(({ tag, count }) => ({ tag, count })), total: rows[0]?.total ?? 0, next: null };
}
