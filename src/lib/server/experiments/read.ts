import { and, desc, eq, lt, or, type SQL } from 'drizzle-orm';
import { z } from 'zod';
import { found } from '$lib/domain/refusal';
import { capReached } from '$lib/domain/spend-cap';
import { sumOf, totalsOf } from '$lib/domain/tally';
import type { Experiment, ExperimentQuery } from '$lib/protocol/experiments';
import type { List } from '$lib/protocol/operation';
import type { ByRevision } from '$lib/protocol/revision-query';
import type { Actor } from '../access/actor';
import { projects } from '../access/schema';
import type { App } from '../platform/app';
import { among, mentions, snapshot, type Db } from '../platform/db';
import { pageOf, readCursor } from '../platform/pages';
import { arms, experiments, revisions, type ArmRow, type ExperimentRow } from './schema';
import { isRevision } from './scope';

const isCurrentArm = and(eq(arms.experimentId, experiments.id), eq(arms.revision, experiments.revision));

export function experimentOf(row: ExperimentRow, ownArms: ArmRow[]): Experiment {
  const { id, name, question, status, paused, attempts, concurrency, activity, createdBy, version } = row;
  return {
    id,
    name,
    question,
    status,
    paused,
    attempts,
    concurrency,
    activity,
    createdBy,
    version,
    ...totalsOf(row.tally),
    spendCapUsd: row.spendCapUsd,
    capped: row.waiting > 0 && capReached(row),
    gate: row.gate,
    scheduleId: row.scheduleId,
    revision: row.revision,
    currentRevision: row.revision,
    latestRevision: row.latestRevision,
    saved: row.saved,
    firstPosition: row.firstPosition,
    arms: ownArms
      .toSorted((a, b) => a.position - b.position)
      .map(({ id, agent, subjectId, colour, revisionId, state, refusal, conflicts, offeredAt, tally }) => ({
        id,
        agent,
        subjectId,
        colour,
        revisionId,
        state,
        refusal,
        conflicts,
        outside: offeredAt !== null,
        ...totalsOf(tally),
      })),
    createdAt: row.createdAt.toISOString(),
    startedAt: row.startedAt?.toISOString() ?? null,
    endedAt: row.endedAt?.toISOString() ?? null,
  };
}

/** Newest first. Call it in a snapshot, so that an experiment and its arms agree. */
export async function findExperiments(
  tx: Db,
  projectId: string,
  where: SQL | undefined,
  limit: number,
): Promise<Experiment[]> {
  const rows = await tx
    .select()
    .from(experiments)
    .where(and(eq(experiments.projectId, projectId), where))
    .orderBy(desc(experiments.id))
    .limit(limit);
  if (rows.length === 0) return [];
  const armsOf = new Map<string, ArmRow[]>(rows.map(({ id }) => [id, []]));
  for (const { arm } of await tx
    .select({ arm: arms })
    .from(arms)
    .innerJoin(experiments, isCurrentArm)
    .where(among(arms.experimentId, [...armsOf.keys()]))) {
    armsOf.get(arm.experimentId)?.push(arm);
  }
  return rows.map((row) => experimentOf(row, armsOf.get(row.id) ?? []));
}

/** An experiment as it is under a revision that is not its current one: closed, or only saved. */
async function underRevision(db: Db, row: ExperimentRow, number: number): Promise<Experiment> {
  const rows = await db
    .select({
      arm: arms,
      attempts: revisions.attempts,
      firstPosition: revisions.firstPosition,
      closed: revisions.closed,
    })
    .from(revisions)
    .innerJoin(arms, eq(arms.revisionId, revisions.id))
    .where(isRevision(row.id, number));
  const { attempts, firstPosition, closed } = found(rows[0], 'revision');
  const ownArms = rows.map(({ arm }) => arm);
  return {
    ...experimentOf({ ...row, tally: sumOf(ownArms.map(({ tally }) => tally)) }, ownArms),
    revision: number,
    saved: !closed,
    status: closed ? 'complete' : 'queued',
    paused: false,
    capped: false,
    activity: [],
    firstPosition: firstPosition ?? 0,
    attempts: closed?.attempts ?? attempts,
    startedAt: closed?.startedAt ?? null,
    endedAt: closed?.endedAt ?? null,
  };
}

export async function findExperiment(
  db: Db,
  projectId: string,
  id: string,
  revision?: number,
): Promise<Experiment | undefined> {
  const rows = await db
    .select()
    .from(experiments)
    .leftJoin(arms, isCurrentArm)
    .where(and(eq(experiments.id, id), eq(experiments.projectId, projectId)));
  const row = rows[0]?.experiments;
  if (row && revision !== undefined && revision !== row.revision) return underRevision(db, row, revision);
  return (
    row &&
    experimentOf(
      row,
      rows.flatMap((one) => one.arms ?? []),
    )
  );
}

export async function getExperiment(
  app: App,
  actor: Actor,
  { id, revision }: ByRevision,
): Promise<Experiment> {
  return found(await findExperiment(app.db, actor.projectId, id, revision), 'experiment');
}

/** Also the check that the experiment is the actor's. */
export async function experimentVersion(db: Db, actor: Actor, id: string): Promise<number> {
  const [row] = await db
    .select({ version: experiments.version })
    .from(experiments)
    .where(and(eq(experiments.id, id), eq(experiments.projectId, actor.projectId)));
  return found(row, 'experiment').version;
}

export async function projectVersion(db: Db, projectId: string): Promise<number | undefined> {
  const [row] = await db
    .select({ version: projects.version })
    .from(projects)
    .where(eq(projects.id, projectId));
  return row?.version;
}

export function listExperiments(
  app: App,
  { projectId }: Actor,
  { q, status, scheduleId, limit, cursor }: ExperimentQuery,
): Promise<List<Experiment> & { version: number }> {
  const before = readCursor(cursor, z.string());
  const matching = and(
    status && eq(experiments.status, status),
    scheduleId ? eq(experiments.scheduleId, scheduleId) : undefined,
    q ? or(mentions(experiments.name, q), mentions(experiments.question, q)) : undefined,
  );
  return snapshot(app.db, async (tx) => {
    const items = await findExperiments(
      tx,
      projectId,
      and(matching, before ? lt(experiments.id, before) : undefined),
      limit + 1,
    );
    const total = await tx.$count(experiments, and(eq(experiments.projectId, projectId), matching));
    return {
      ...pageOf(items, limit, total, (last) => last.id),
      version: found(await projectVersion(tx, projectId), 'project'),
    };
  });
}
