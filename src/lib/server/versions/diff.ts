import { and, eq, inArray, sql, type SQL } from 'drizzle-orm';
import { z } from 'zod';
import type { RunChange } from '$lib/domain/versions';
import type { FrozenExperiment, FrozenRow, VersionDiff, VersionDiffQuery } from '$lib/protocol/versions';
import type { Actor } from '../access/actor';
import type { App } from '../platform/app';
import type { Db } from '../platform/db';
import { pageOf, readCursor } from '../platform/pages';
import { readHead, rowColumns } from './read';
import { versionRuns } from './schema';

/** What makes two runs the same one, and what makes it a changed one. */
const PAIRING = {
  oneExperiment: { key: sql`run_id`, state: sql`digest`, fields: sql`true` },
  // Two launches share no run, and never a duration. What they can share is a result.
  twoExperiments: {
    key: sql`json_build_array(coalesce(task, name), agent, child, repeat,
      row_number() over (partition by coalesce(task, name), agent, child, repeat order by number))::text`,
    state: sql`json_build_array(status, score)::text`,
    fields: sql`key in ('status', 'score')`,
  },
};

type Pair = [change: RunChange, before: number | null, after: number | null, fields: string[] | null];

async function rowsAt(
  db: Db,
  id: string,
  numbers: (number | null)[],
): Promise<Map<number | null, FrozenRow>> {
  const wanted = numbers.filter((number) => number !== null);
  const rows = await db
    .select({ number: versionRuns.number, ...rowColumns })
    .from(versionRuns)
    .where(and(eq(versionRuns.versionId, id), inArray(versionRuns.number, wanted)));
  return new Map(rows.map(({ number, ...row }) => [number, row]));
}

export async function diffVersions(app: App, actor: Actor, query: VersionDiffQuery): Promise<VersionDiff> {
  const { id, other, change, limit } = query;
  const skipped = readCursor(query.cursor, z.int32().min(0)) ?? 0;
  const [before, after] = await Promise.all([readHead(app, actor, id), readHead(app, actor, other)]);
  const { key, state, fields } =
    PAIRING[before.experiment.id === after.experiment.id ? 'oneExperiment' : 'twoExperiments'];
  const side = (versionId: string): SQL =>
    sql`(select number, ${key} as key, ${state} as state from ${versionRuns} where version_id = ${versionId})`;
  const record = (versionId: string, number: SQL): SQL =>
    sql`jsonb_each((select record::jsonb from ${versionRuns} where version_id = ${versionId} and number = ${number}))`;

  const [answer] = await app.db.execute<{
    counts: Partial<VersionDiff['counts']> | null;
    pairs: Pair[] | null;
  }>(sql`
    with pairs as (
      select a.number a, b.number b,
        case when a.number is null then 'added' when b.number is null then 'removed'
          when a.state <> b.state then 'changed' else 'same' end change
      from ${side(id)} a full join ${side(other)} b using (key)
    ),
    page as (
      select * from pairs where ${change ? sql`change = ${change}` : sql`change <> 'same'`}
      order by b, a limit ${limit + 1} offset ${skipped}
    )
    select
      (select json_object_agg(change, runs) from (select change, count(*) runs from pairs group by change) counted) counts,
      (select json_agg(json_build_array(change, a, b, case when change = 'changed' then (
        select json_agg(key order by key)
        from ${record(id, sql`page.a`)} was full join ${record(other, sql`page.b`)} became using (key)
        where was.value is distinct from became.value and ${fields}
      ) end) order by b, a) from page) pairs`);

  const pairs = answer?.pairs ?? [];
  const counts = { added: 0, removed: 0, changed: 0, same: 0, ...answer?.counts };
  const [were, are] = await Promise.all([
    rowsAt(
      app.db,
      id,
      pairs.map((pair) => pair[1]),
    ),
    rowsAt(
      app.db,
      other,
      pairs.map((pair) => pair[2]),
    ),
  ]);
  const items = pairs.map(([change, a, b, fields]) => ({
    change,
    before: were.get(a) ?? null,
    after: are.get(b) ?? null,
    fields: fields ?? [],
  }));
  const total = change ? counts[change] : counts.added + counts.removed + counts.changed;
  const described: (keyof FrozenExperiment)[] = ['name', 'question', 'notes', 'revision', 'attempts', 'runs'];
  return {
    ...pageOf(items, limit, total, () => skipped + limit),
    before,
    after,
    fields: described.filter((field) => before.experiment[field] !== after.experiment[field]),
    counts,
  };
}
