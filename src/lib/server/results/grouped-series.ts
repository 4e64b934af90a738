import { and, ne, sql } from 'drizzle-orm';
import { LRUCache } from 'lru-cache';
import { bucketWidth } from '$lib/domain/series';
import { SeriesGroup } from '$lib/domain/series-group';
import { storable } from '$lib/domain/text';
import type { GroupedSeries, GroupedSeriesQuery } from '$lib/protocol/results';
import type { Actor } from '../access/actor';
import { inRevision, ofScope, runScope, type RunScope } from '../experiments/scope';
import { curveOf, type Range } from '../metrics/curve';
import { batchesIn } from '../metrics/latest';
import { toNumbers } from '../metrics/packing';
import { countOf, NO_POINTS, stepAt, type Points } from '../metrics/points';
import type { App } from '../platform/app';
import { snapshot, type Db } from '../platform/db';
import { runs } from '../runs/schema';
import { sharedDb } from './held';
import { chunksOfMany } from './many-chunks';

const BUCKETS = 250;
const SERIES_A_READ = 250;

interface Member {
  agent: string | null;
  seriesId: string | null;
  first: number;
  last: number;
  waiting: Points;
}

/** Of each run, the series of its latest trial that logged the key. */
async function readMembers(tx: Db, scope: RunScope, key: string): Promise<Member[]> {
  const rows = await tx.execute<{
    agent: string | null;
    id: string | null;
    first: number | null;
    last: number | null;
    waiting: Buffer | null;
  }>(sql`
    with logged as (
      select run_id, trial_id, id, last_step, null::bytea waiting from series
      where experiment_id = ${scope.experimentId} and key = ${key}
      union all
      select run_id, trial_id, null, null, string_agg(
        substring(points from offsets[place] + 1 for offsets[place + 1] - offsets[place]), '' order by version, number)
      from ${batchesIn([scope.experimentId])} join array_position(keys, ${key}) place on place is not null
      group by run_id, trial_id
    ),
    merged as (
      select run_id, trial_id, max(id) id, max(last_step) last_step, string_agg(waiting, '') waiting from logged group by run_id, trial_id
    )
    select distinct on (run_id) agent, merged.id, waiting, last_step::float8 "last",
      (select first_step::float8 from series_chunks c where series_id = merged.id order by c.last_step limit 1) "first"
    from merged, lateral (select agent from runs where id = run_id and origin <> 'child' and ${inRevision(scope)} offset 0) own
    order by run_id, (select number from trials where id = trial_id) desc nulls last`);
  return rows.map((row) => {
    const waiting = row.waiting ? toNumbers(row.waiting) : NO_POINTS;
    let [first, last] = [row.first ?? Infinity, row.last ?? -Infinity];
    for (let index = 0; index < countOf(waiting); index++) {
      first = Math.min(first, stepAt(waiting, index));
      last = Math.max(last, stepAt(waiting, index));
    }
    return { agent: row.agent, seriesId: row.id, first, last, waiting };
  });
}

/** A group's buckets follow from its own runs alone, so that no other group can change its line. */
function groupsFor(members: readonly Member[], { from, to }: Range): Map<string | null, SeriesGroup> {
  const spans = new Map<string | null, [number, number]>();
  for (const { agent, first, last } of members) {
    const [least, most] = spans.get(agent) ?? [first, last];
    spans.set(agent, [Math.min(least, first), Math.max(most, last)]);
  }
  return new Map(
    Array.from(spans, ([agent, [first, last]]) => [
      agent,
      new SeriesGroup(bucketWidth(Math.max(from, first), Math.min(to, last), Infinity, BUCKETS)),
    ]),
  );
}

async function readGroups(tx: Db, scope: RunScope, key: string, range: Range): Promise<GroupedSeries> {
  const members = await readMembers(tx, scope, key);
  const groups = groupsFor(members, range);
  for (let start = 0; start < members.length; start += SERIES_A_READ) {
    const some = members.slice(start, start + SERIES_A_READ);
    const chunksOf = await chunksOfMany(
      tx,
      some.flatMap(({ seriesId }) => seriesId ?? []),
      range,
    );
    const curves = await Promise.all(
      some.map(async ({ agent, seriesId, waiting }) => ({
        agent,
        curve: await curveOf(chunksOf(seriesId), waiting, range),
      })),
    );
    for (const { agent, curve } of curves) groups.get(agent)?.add(curve);
  }
  return {
    groups: [...groups]
      .filter(([, group]) => group.runs > 0)
      .sort(([a], [b]) => ((a ?? '') < (b ?? '') ? -1 : 1))
      .map(([agent, group]) => ({ agent, runs: group.runs, curve: group.finish() })),
  };
}

const answers = new LRUCache<string, Promise<GroupedSeries>>({ max: 100, ttl: 60_000, ttlAutopurge: true });
const FARTHEST = Number.MAX_SAFE_INTEGER;
const clamp = (step: number): number => Math.max(-FARTHEST, Math.min(FARTHEST, step));

export async function getGroupedSeries(
  app: App,
  actor: Actor,
  { id, revision, key, from, to }: GroupedSeriesQuery,
): Promise<GroupedSeries> {
  const scope = await runScope(app.db, actor.projectId, { id, revision });
  // Points raise their run's counter, and not the experiment's.
  const [written] = await app.db
    .select({ sum: sql<string>`sum(${runs.streamVersion})` })
    .from(runs)
    .where(and(ofScope(scope), ne(runs.origin, 'child')));
  const range = {
    from: clamp(Math.ceil(from ?? -Infinity)),
    to: clamp(Math.floor(to ?? Infinity)),
    buckets: BUCKETS,
  };
  const question = JSON.stringify([app.prefix, scope, written?.sum, key, range]);
  let answer = answers.get(question);
  if (!answer) {
    answer = snapshot(sharedDb(app), (tx) => readGroups(tx, scope, storable(key), range));
    answers.set(question, answer);
    answer.catch(() => answers.delete(question));
  }
  return answer;
}
