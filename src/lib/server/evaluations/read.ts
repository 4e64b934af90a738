import { and, desc, eq, gt, lt, sql } from 'drizzle-orm';
import { alias } from 'drizzle-orm/pg-core';
import { z } from 'zod';
import { found } from '$lib/domain/refusal';
import type { Evaluation, EvaluationQuery, EvaluationSummary, Evidence } from '$lib/protocol/evaluations';
import type { List, Paging } from '$lib/protocol/operation';
import type { Actor } from '../access/actor';
import { ofKind } from '../definitions/save';
import { definitions, definitionVersions } from '../definitions/schema';
import { experiments, revisions } from '../experiments/schema';
import type { App } from '../platform/app';
import type { Db } from '../platform/db';
import { hashOf } from '../platform/hash';
import { pageOf, readCursor } from '../platform/pages';
import { evaluations, evidence } from './schema';

/** Made of what the score is about, so that it is the same in every evaluation. */
export const scoreId = (objectiveId: string, agent: string, key: string, ...place: unknown[]): string =>
  hashOf([objectiveId, agent, key, ...place]).slice(0, 24);

const summaryColumns = {
  id: evaluations.id,
  mode: evaluations.mode,
  status: evaluations.status,
  objective: evaluations.objective,
  experiment: { id: experiments.id, name: experiments.name },
  revision: revisions.number,
  gateMet: evaluations.gateMet,
  createdBy: evaluations.createdBy,
  createdAt: evaluations.createdAt,
};
const ofExperiment = eq(experiments.id, evaluations.experimentId);
const ofRevision = eq(revisions.id, evaluations.revisionId);

export async function findEvaluation(db: Db, projectId: string, id: string): Promise<Evaluation | undefined> {
  const { basis, rubric, seal, subjects, accuracy, version, graded, toGrade } = evaluations;
  const [row] = await db
    .select({
      ...summaryColumns,
      basis,
      rubric,
      seal,
      subjects,
      accuracy,
      version,
      grading: { done: graded, total: toGrade },
    })
    .from(evaluations)
    .leftJoin(experiments, ofExperiment)
    .leftJoin(revisions, ofRevision)
    .where(and(eq(evaluations.id, id), eq(evaluations.projectId, projectId)));
  return row && { ...row, createdAt: row.createdAt.toISOString() };
}

export async function getEvaluation(app: App, actor: Actor, { id }: { id: string }): Promise<Evaluation> {
  return found(await findEvaluation(app.db, actor.projectId, id), 'evaluation');
}

export async function listEvaluations(
  { db }: App,
  actor: Actor,
  { limit, cursor, objectiveId, experimentId, mode }: EvaluationQuery,
): Promise<List<EvaluationSummary & { agents: string[] }>> {
  const before = readCursor(cursor, z.string());
  const matching = and(
    eq(evaluations.projectId, actor.projectId),
    objectiveId ? eq(evaluations.objectiveId, objectiveId) : undefined,
    experimentId ? eq(evaluations.experimentId, experimentId) : undefined,
    mode && eq(evaluations.mode, mode),
  );
  const agents = sql<string[]>`jsonb_path_query_array(${evaluations.subjects}, '$[*].agent')`.mapWith(
    evaluations.subjects,
  );
  const rows = await db
    .select({ ...summaryColumns, agents })
    .from(evaluations)
    .leftJoin(experiments, ofExperiment)
    .leftJoin(revisions, ofRevision)
    .where(and(matching, before ? lt(evaluations.id, before) : undefined))
    .orderBy(desc(evaluations.id))
    .limit(limit + 1);
  const items = rows.map((row) => ({
    ...row,
    agents: row.agents as unknown as string[],
    createdAt: row.createdAt.toISOString(),
  }));
  return pageOf(items, limit, await db.$count(evaluations, matching), (last) => last.id);
}

export async function listEvidence(
  { db }: App,
  actor: Actor,
  { id, limit, cursor }: Paging & { id: string },
): Promise<List<Evidence>> {
  const after = readCursor(cursor, z.int32()) ?? -1;
  const [evaluation] = await db
    .select({ objective: evaluations.objective, total: evaluations.evidenceCount })
    .from(evaluations)
    .where(and(eq(evaluations.id, id), eq(evaluations.projectId, actor.projectId)));
  const { objective, total } = found(evaluation, 'evaluation');
  const pinned = alias(definitionVersions, 'pinned');
  const rows = await db
    .select({ read: evidence, caseId: definitions.id, caseVersion: pinned.number })
    .from(evidence)
    .leftJoin(definitions, and(ofKind(actor.projectId, 'task'), eq(definitions.key, evidence.task)))
    .leftJoin(pinned, eq(pinned.id, evidence.taskVersionId))
    .where(and(eq(evidence.evaluationId, id), gt(evidence.position, after)))
    .orderBy(evidence.position)
    .limit(limit + 1);
  const items = rows.map(({ read, caseId, caseVersion }): Evidence => {
    const { position, agent, task, repeat, runId, trialId, tree, original, graded, predicted } = read;
    return {
      position,
      agent,
      task,
      caseId,
      caseVersion,
      runId,
      trialId,
      tree,
      original,
      graded,
      predicted,
      pending: read.waitsFor !== null,
      scores: objective.measures.map(({ key }) => ({
        id: scoreId(objective.id, agent, key, task ?? runId, repeat),
        key,
        value: read.values[key] ?? null,
      })),
    };
  });
  return pageOf(items, limit, total, (last) => last.position);
}
