import { sql, type SQL } from 'drizzle-orm';
import { TABLE_LIMITS } from '$lib/domain/run-fields';
import type { RunFields } from '$lib/protocol/runs';
import type { Actor } from '../access/actor';
import { definitions, definitionVersions } from '../definitions/schema';
import { experimentVersion } from '../experiments/read';
import { revisions } from '../experiments/schema';
import { batchesIn } from '../metrics/latest';
import { series } from '../metrics/schema';
import type { App } from '../platform/app';
import { mentions, snapshot } from '../platform/db';
import { runs, trials } from '../runs/schema';
import { labelIndex } from './schema';

const MOST = TABLE_LIMITS.keysListed;
/** Until the reader searches, only this many runs are asked for criteria that are not the rubric's. */
const SAMPLED_RUNS = 1_000;

/** Hops through an index from each key to the next, so that its cost doesn't grow with the runs. */
function distinctKeys(table: unknown, where: SQL, q = '', most: number | null = null): SQL {
  const next = (after: SQL): SQL =>
    sql`select key from ${table} where ${where} and key > ${after} order by key limit 1`;
  return sql`(with recursive hop(key) as (
    (${next(sql`''`)}) union all select (${next(sql`hop.key`)}) from hop where hop.key is not null
  ) select key from hop where ${mentions(sql`key`, q)} limit ${most})`;
}

/** Selects the key of each metric in an experiment. It may stop after `most` that contain `q`. */
export function metricKeysIn(id: string, q?: string, most?: number): SQL {
  return sql`(${distinctKeys(series, sql`experiment_id = ${id}`, q, most)}
    union select unnest(keys) from (select distinct keys from ${batchesIn([id])}) waiting)`;
}

export function listRunFields(
  app: App,
  actor: Actor,
  { id, q }: { id: string; q: string },
): Promise<RunFields> {
  const labels = (kind: string): SQL =>
    distinctKeys(labelIndex, sql`experiment_id = ${id} and kind = ${kind}`, q, MOST + 1);
  return snapshot(app.db, async (tx) => {
    await experimentVersion(tx, actor, id);
    async function listed(...sources: SQL[]): Promise<RunFields['metric']> {
      const rows = await tx.execute<{ key: string }>(sql`
        select distinct key collate "C" from (${sql.join(sources, sql` union all `)}) found(key)
        where ${mentions(sql`key`, q)} order by 1 limit ${MOST + 1}`);
      return { keys: rows.slice(0, MOST).map(({ key }) => key), more: rows.length > MOST };
    }
    const pinnedTasks = sql`${revisions}, jsonb_array_elements_text(task_version_ids) pinned
      join ${definitionVersions} on ${definitionVersions.id} = pinned`;
    const verdictsOf = (which: SQL): SQL => sql`select jsonb_array_elements(verdicts) ->> 'key' from ${trials}
      where id = any(array(select trial_id from ${runs} where experiment_id = ${id} ${which}))`;
    const searched = [
      sql`select jsonb_array_elements(content -> 'checks') ->> 'key' from ${pinnedTasks} where experiment_id = ${id}`,
      verdictsOf(sql`and arm_id is null and score is not null`),
    ];
    return {
      metric: await listed(metricKeysIn(id, q, MOST + 1)),
      param: await listed(labels('param')),
      tag: await listed(
        labels('tag'),
        sql`select unnest(tags) from ${pinnedTasks} join ${definitions} on ${definitions.id} = definition_id
          where experiment_id = ${id}`,
      ),
      criterion: await listed(
        sql`select jsonb_array_elements(criteria) ->> 'key' from ${revisions} where experiment_id = ${id}`,
        verdictsOf(sql`order by position limit ${SAMPLED_RUNS}`),
        ...(q ? searched : []),
      ),
    };
  });
}
