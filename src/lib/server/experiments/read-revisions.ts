import { and, desc, eq, lt, sql, type SQL } from 'drizzle-orm';
import { z } from 'zod';
import { found } from '$lib/domain/refusal';
import { sumOf, totalsOf } from '$lib/domain/tally';
import type { ObjectivePin } from '$lib/protocol/evaluations';
import type { List, Paging } from '$lib/protocol/operation';
import type { ByRevision } from '$lib/protocol/revision-query';
import {
  MOST_CHANGES,
  type Revision,
  type RevisionQuery,
  type RevisionSummary,
} from '$lib/protocol/revisions';
import type { Actor } from '../access/actor';
import { pinnedObjectives } from '../objectives/pins';
import type { App } from '../platform/app';
import { among, snapshot, type Db } from '../platform/db';
import { pageOf, readCursor } from '../platform/pages';
import { decide } from '../policy/decide';
import { readPolicy } from '../policy/read';
import { changesBetween } from './changes';
import { readPinned, runCount } from './pinned';
import { arms, experiments, revisions } from './schema';
import { isRevision, runScope } from './scope';

/** Newest first. */
async function summariesOf(tx: Db, where: SQL | undefined, limit: number): Promise<RevisionSummary[]> {
  const { id, number, repeats, attempts, createdAt, firstPosition, closed } = revisions;
  const rows = await tx
    .select({
      id,
      number,
      repeats,
      attempts,
      createdAt,
      createdBy: sql<string>`coalesce(${revisions.createdBy}, ${experiments.createdBy})`,
      state: sql<
        RevisionSummary['state']
      >`case when ${firstPosition} is null then 'saved' when ${closed} is null then 'current' else 'earlier' end`,
      tasks: sql<number>`jsonb_array_length(${revisions.taskVersionIds})`,
      machine: revisions.machineKey,
    })
    .from(revisions)
    .innerJoin(experiments, eq(experiments.id, revisions.experimentId))
    .where(where)
    .orderBy(desc(number))
    .limit(limit);
  const ids = rows.map((row) => row.id);
  const objectives = await pinnedObjectives(tx, ids);
  const allArms = await tx.select().from(arms).where(among(arms.revisionId, ids)).orderBy(arms.position);
  return rows.map((row) => {
    const own = allArms.filter(({ revisionId }) => revisionId === row.id);
    const objective = objectives.get(row.id);
    return {
      ...row,
      createdAt: row.createdAt.toISOString(),
      agents: own.map(({ agent }) => agent),
      objective: objective ? { id: objective.id, key: objective.key, version: objective.version } : null,
      totals: totalsOf(sumOf(own.map(({ tally }) => tally))),
    };
  });
}

export function listRevisions(
  app: App,
  { projectId }: Actor,
  { id, limit, cursor }: Paging & { id: string },
): Promise<List<RevisionSummary>> {
  const before = readCursor(cursor, z.int32());
  const own = eq(revisions.experimentId, id);
  return snapshot(app.db, async (tx) => {
    await runScope(tx, projectId, { id });
    const items = await summariesOf(
      tx,
      and(own, before === undefined ? undefined : lt(revisions.number, before)),
      limit + 1,
    );
    return pageOf(items, limit, await tx.$count(revisions, own), (last) => last.number);
  });
}

export function getRevision(
  app: App,
  { projectId }: Actor,
  { id, revision, against }: RevisionQuery,
): Promise<Revision> {
  return snapshot(app.db, async (tx) => {
    await runScope(tx, projectId, { id, revision });
    const [summary] = await summariesOf(tx, isRevision(id, revision), 1);
    const policy = await readPolicy(tx, projectId);
    const pinned = await readPinned(tx, id, revision, { tasks: policy.rules.models !== null });
    const other = against ?? revision - 1;
    const changes =
      other > 0 ? await changesBetween(tx, await readPinned(tx, id, other, { tasks: false }), pinned) : [];
    return {
      ...found(summary, 'revision'),
      subjects: pinned.agents.map(({ saved: { id, key, version } }) => ({ id, key, version })),
      rubric: pinned.revision.rubricKey,
      criteria: pinned.criteria.map(({ key }) => key),
      against: other || null,
      changes: changes.slice(0, MOST_CHANGES),
      totalChanges: changes.length,
      policy: { saved: pinned.revision.decision, today: decide(policy, pinned, runCount(pinned)) },
    };
  });
}

export async function getPinnedObjective(
  { db }: App,
  { projectId }: Actor,
  input: ByRevision,
): Promise<{ objective: ObjectivePin | null }> {
  const { revisionId } = await runScope(db, projectId, input);
  const [objective = null] = revisionId ? (await pinnedObjectives(db, [revisionId])).values() : [];
  return { objective };
}
