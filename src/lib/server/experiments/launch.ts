import { and, eq } from 'drizzle-orm';
import { z } from 'zod';
import { found, Refusal } from '$lib/domain/refusal';
import type { DefinitionKind } from '$lib/protocol/definitions';
import type { Experiment } from '$lib/protocol/experiments';
import { experimentDocument } from '$lib/protocol/launch';
import { requireRole, type Actor } from '../access/actor';
import { audit } from '../audit/record';
import { saveDefinitions, type Pin } from '../definitions/save';
import type { App } from '../platform/app';
import { insertRows, lockName, type Db } from '../platform/db';
import { hashOf } from '../platform/hash';
import { newId } from '../platform/ids';
import { Ledger } from '../runs/ledger';
import { allowGivenAgents } from '../secrets/grants';
import { approveTasks } from '../secrets/task-approvals';
import { preflight, type Entry, type Plan } from './preflight';
import { experimentOf, findExperiment } from './read';
import { arms, experiments, revisions, type ArmRow } from './schema';

interface Idempotency {
  idempotencyKey: string;
  documentHash: string;
}

const keyed = z.object({ idempotencyKey: experimentDocument.shape.idempotencyKey });

async function earlierLaunch(
  tx: Db,
  projectId: string,
  { idempotencyKey, documentHash }: Idempotency,
): Promise<Experiment | undefined> {
  await lockName(tx, `launch:${projectId}:${idempotencyKey}`);
  const [earlier] = await tx
    .select({ id: experiments.id, documentHash: experiments.documentHash })
    .from(experiments)
    .where(and(eq(experiments.projectId, projectId), eq(experiments.idempotencyKey, idempotencyKey)));
  if (earlier && earlier.documentHash !== documentHash) {
    throw new Refusal(
      'wrong_state',
      'This idempotency key has already launched a different document. Use a new key.',
    );
  }
  return earlier && findExperiment(tx, projectId, earlier.id);
}

async function pin<Kind extends DefinitionKind>(
  tx: Db,
  actor: Actor,
  kind: Kind,
  entries: Entry<Kind>[],
): Promise<Pin[]> {
  const fresh = (
    await saveDefinitions(
      tx,
      actor,
      kind,
      entries.filter(({ saved }) => !saved),
    )
  ).values();
  return entries.map(({ saved }) => saved ?? (fresh.next().value as Pin));
}

/** Saves the tasks and agents that were given in place, and pins them all. */
export async function pinPlan(tx: Db, actor: Actor, plan: Plan): Promise<{ tasks: Pin[]; agents: Pin[] }> {
  const tasks = await pin(tx, actor, 'task', plan.tasks);
  const agents = await pin(tx, actor, 'subject', plan.agents);
  await allowGivenAgents(tx, actor, plan.agents);
  await approveTasks(tx, actor, plan);
  return { tasks, agents };
}

type Source = Partial<Idempotency> & { scheduleId?: string };

async function createRuns(tx: Db, actor: Actor, plan: Plan, source?: Source): Promise<Ledger> {
  const { name, question, attempts, concurrency, spendCapUsd, gate, repeats, timeoutSeconds, rubric } =
    plan.document;
  const { tasks, agents } = await pinPlan(tx, actor, plan);
  const machine = {
    ...plan.machine.content,
    timeoutSeconds: timeoutSeconds ?? plan.machine.content.timeoutSeconds,
  };
  const experimentId = newId();
  const revisionId = newId();
  const [experiment] = await tx
    .insert(experiments)
    .values({
      id: experimentId,
      projectId: actor.projectId,
      name,
      question,
      attempts,
      concurrency,
      spendCapUsd,
      gate,
      ...source,

      status: 'queued',
      tally: {},
      tickets: [],
      activity: [],
      machineKind: machine.kind,
      createdBy: actor.name,
    })
    .returning();
  await tx.insert(revisions).values({
    id: revisionId,
    experimentId,
    number: 1,
    attempts,
    repeats,
    machine,
    criteria: plan.criteria,
    taskVersionIds: tasks.map(({ versionId }) => versionId),
    timeoutSeconds,
    assets: plan.assets,
    objectiveVersionId: plan.objective?.versionId,
    machineKey: plan.machine.key,
    rubricKey: typeof rubric === 'string' ? rubric : null,
  });
  const newArms = agents.map((agent, position): ArmRow => ({
    id: newId(),
    experimentId,
    revisionId,
    position,
    tally: {},
    subjectId: agent.id,
    subjectVersionId: agent.versionId,
    agent: agent.key,
    colour: agent.ordinal,
    revision: 1,
    state: 'accepted',
    refusal: null,
    conflicts: 0,
    offeredAt: null,
  }));
  await insertRows(tx, arms, newArms);

  const ledger = new Ledger(tx, found(experiment, 'experiment'), newArms);
  const added = [];
  // Agents take turns on each task, so that a partial result already compares like with like.
  for (const { key: task, versionId: taskVersionId } of tasks) {
    for (let repeat = 1; repeat <= repeats; repeat++) {
      for (const { id: armId, agent } of newArms)
        added.push({ id: newId(), armId, agent, task, taskVersionId, repeat });
    }
  }
  await ledger.add(added);
  ledger.record(actor, 'launch', added.length);
  await audit(tx, actor, 'experiment.launch', name, { runs: added.length, scheduleId: source?.scheduleId });
  return ledger;
}

export interface Launched {
  experiment: Experiment;
  /** Call it once the transaction has committed. */
  announce?: (app: App) => void;
}

/** The caller has checked the actor's role. */
export async function launchWithin(tx: Db, actor: Actor, input: unknown, source?: Source): Promise<Launched> {
  const ledger = await createRuns(tx, actor, await preflight(tx, actor, input), source);
  const announce = await ledger.close();
  return { experiment: experimentOf(ledger.experiment, ledger.arms), announce };
}

/** All or nothing: a refused launch writes nothing, the definitions given in place included. */
export async function launchExperiment(app: App, actor: Actor, input: unknown): Promise<Experiment> {
  requireRole(actor, 'member');
  const idempotencyKey = keyed.safeParse(input).data?.idempotencyKey;
  const idempotency = idempotencyKey ? { idempotencyKey, documentHash: hashOf(input as object) } : undefined;
  const { experiment, announce } = await app.db.transaction(async (tx): Promise<Launched> => {
    const earlier = idempotency && (await earlierLaunch(tx, actor.projectId, idempotency));
    return earlier ? { experiment: earlier } : launchWithin(tx, actor, input, idempotency);
  });
  announce?.(app);
  return experiment;
}
