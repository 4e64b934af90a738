import { and, eq, sql } from 'drizzle-orm';
import { found, Refusal } from '$lib/domain/refusal';
import type { SavedLaunch } from '$lib/protocol/launch';
import type { ByRevision } from '$lib/protocol/revision-query';
import type { Actor } from '../access/actor';
import { definitions, definitionVersions } from '../definitions/schema';
import type { App } from '../platform/app';
import { attachment } from '../platform/attachment';
import type { Db } from '../platform/db';
import { arms, experiments, revisions } from './schema';
import { isRevision } from './scope';

async function taskKeys(db: Db, revisionId: string): Promise<string[]> {
  const rows = await db.execute<{ key: string }>(sql`
    select ${definitions.key} from ${revisions}
    cross join jsonb_array_elements_text(${revisions.taskVersionIds}) with ordinality as pinned(id, place)
    join ${definitionVersions} on ${definitionVersions.id} = pinned.id
    join ${definitions} on ${definitions.id} = ${definitionVersions.definitionId}
    where ${revisions.id} = ${revisionId} order by pinned.place`);
  return rows.map(({ key }) => key);
}

/** By key and not by content, which would be saved as a next version and so undo later edits. */
export async function getDocument({ db }: App, actor: Actor, input: ByRevision): Promise<SavedLaunch> {
  const [row] = await db
    .select({ experiment: experiments, revision: revisions, objective: definitions.key })
    .from(experiments)
    .leftJoin(revisions, isRevision(experiments.id, input.revision ?? experiments.revision))
    .leftJoin(definitionVersions, eq(definitionVersions.id, revisions.objectiveVersionId))
    .leftJoin(definitions, eq(definitions.id, definitionVersions.definitionId))
    .where(and(eq(experiments.id, input.id), eq(experiments.projectId, actor.projectId)));
  const { experiment, revision, objective } = found(row, 'experiment');
  if (experiment.machineKind !== null) found(revision, 'revision');
  if (!revision)
    throw new Refusal('wrong_state', 'This experiment was not launched: its runs report themselves.');
  const ownArms = await db
    .select({ agent: arms.agent })
    .from(arms)
    .where(eq(arms.revisionId, revision.id))
    .orderBy(arms.position);
  return {
    name: experiment.name,
    question: experiment.question,
    attempts: revision.number === experiment.revision ? experiment.attempts : revision.attempts,
    concurrency: experiment.concurrency,
    repeats: revision.repeats,
    machine: revision.machineKey,
    timeoutSeconds: revision.timeoutSeconds ?? undefined,
    spendCapUsd: experiment.spendCapUsd ?? undefined,
    gate: experiment.gate ?? undefined,
    rubric: revision.rubricKey ?? revision.criteria,
    objective: objective ?? undefined,
    agents: ownArms.map(({ agent }) => agent),
    tasks: await taskKeys(db, revision.id),
  };
}

export async function downloadDocument(app: App, actor: Actor, input: ByRevision): Promise<Response> {
  const { yamlFileOf } = await import('$lib/domain/launch-yaml');
  const { name, text } = yamlFileOf(await getDocument(app, actor, input));
  return attachment(name, [text], { 'content-type': 'application/yaml' });
}
