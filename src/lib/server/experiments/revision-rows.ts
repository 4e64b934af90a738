import { found, Refusal } from '$lib/domain/refusal';
import { plural } from '$lib/domain/text';
import type { DefinitionKind } from '$lib/protocol/definitions';
import type { Actor } from '../access/actor';
import { armOnStart } from '../arms/offer';
import { saveDefinitions, type Pin } from '../definitions/save';
import { insertRows, type Db } from '../platform/db';
import { newId } from '../platform/ids';
import type { Ledger } from '../runs/ledger';
import { allowGivenAgents } from '../secrets/grants';
import { approveTasks } from '../secrets/task-approvals';
import type { Entry, Plan, Work } from './preflight';
import { isRevision } from './scope';
import { arms, revisions, type ArmRow, type RevisionRow } from './schema';

export interface Pins {
  tasks: Pin[];
  agents: Pin[];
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
export async function pinPlan(tx: Db, actor: Actor, plan: Plan): Promise<Pins> {
  const tasks = await pin(tx, actor, 'task', plan.tasks);
  const agents = await pin(tx, actor, 'subject', plan.agents);
  await allowGivenAgents(tx, actor, plan.agents);
  await approveTasks(tx, actor, plan);
  return { tasks, agents };
}

export type Method = Pick<
  RevisionRow,
  | 'attempts'
  | 'repeats'
  | 'machine'
  | 'machineKey'
  | 'timeoutSeconds'
  | 'criteria'
  | 'rubricKey'
  | 'assets'
  | 'objectiveVersionId'
>;

/** What a revision pins besides its tasks and agents. */
export function methodOf({ document, machine, criteria, assets, objective }: Plan): Method {
  const { attempts, repeats, timeoutSeconds = null, rubric } = document;
  return {
    attempts,
    repeats,
    machine: { ...machine.content, timeoutSeconds: timeoutSeconds ?? machine.content.timeoutSeconds },
    machineKey: machine.key,
    timeoutSeconds,
    criteria,
    rubricKey: typeof rubric === 'string' ? rubric : null,
    assets,
    objectiveVersionId: objective?.versionId ?? null,
  };
}

/** Saves the plan as the revision that the experiment names as its latest. It has arms, but no runs. */
export async function addRevision(
  ledger: Ledger,
  actor: Actor,
  plan: Plan,
  { tasks, agents }: Pins,
): Promise<void> {
  const { tx, experiment } = ledger;
  const { id: experimentId, latestRevision: number } = experiment;
  const revisionId = newId();
  await tx.insert(revisions).values({
    id: revisionId,
    experimentId,
    number,
    taskVersionIds: tasks.map(({ versionId }) => versionId),
    decision: plan.decision,
    firstPosition: null,
    createdBy: actor.name,
    ...methodOf(plan),
  });
  const newArms = agents.map((agent, position): ArmRow => ({
    id: newId(),
    experimentId,
    revisionId,
    revision: number,
    position,
    tally: {},
    subjectId: agent.id,
    subjectVersionId: agent.versionId,
    agent: agent.key,
    colour: agent.ordinal,
    state: 'accepted',
    refusal: null,
    offeredAt: null,
    conflicts: 0,
  }));
  await insertRows(tx, arms, newArms);
  ledger.allArms.push(...newArms);
  if (experiment.saved) Object.assign(experiment, { revision: number, attempts: plan.document.attempts });
}

/** Its figures, slots and queue are the experiment's, so only one revision can be at work. */
async function closeCurrent({ tx, experiment }: Ledger): Promise<void> {
  const { id, revision, waiting, active, nextPosition, attempts, startedAt, endedAt } = experiment;
  if (waiting + active > 0) {
    throw new Refusal(
      'wrong_state',
      `Revision ${revision} still has ${plural(waiting + active, 'unfinished run')}. Wait for it or cancel it, then start the next. You can save the next one meanwhile.`,
    );
  }
  const closed = {
    nextPosition,
    attempts,
    startedAt: startedAt?.toISOString() ?? null,
    endedAt: endedAt?.toISOString() ?? null,
  };
  await tx.update(revisions).set({ closed }).where(isRevision(id, revision));
}

interface Start extends Pick<Method, 'attempts' | 'repeats' | 'machine'> {
  number: number;
  tasks: readonly Pin[];
  agents: Work['agents'];
}

/** Makes a saved revision the current one, and creates its runs. Answers how many. */
export async function createRuns(ledger: Ledger, actor: Actor, start: Start): Promise<number> {
  const { tx, experiment } = ledger;
  const { number, repeats, tasks } = start;
  if (!experiment.saved) await closeCurrent(ledger);
  // Attempts that were set live belong to the revision that was current then.
  if (number !== experiment.revision) experiment.attempts = start.attempts;
  Object.assign(experiment, {
    revision: number,
    saved: false,
    firstPosition: experiment.nextPosition,
    machineKind: start.machine.kind,
    tally: {},
    activity: [],
    startedAt: null,
    endedAt: null,
  });
  await tx
    .update(revisions)
    .set({ firstPosition: experiment.firstPosition })
    .where(isRevision(experiment.id, number));

  const ownArms = ledger.arms.toSorted((a, b) => a.position - b.position);
  const contents = new Map(start.agents.map(({ key, content }) => [key, content]));
  for (const arm of ownArms) ledger.amendArm(arm, armOnStart(found(contents.get(arm.agent), 'agent')));
  const added = [];
  // Agents take turns on each task, so that a partial result already compares like with like.
  for (const { key: task, versionId: taskVersionId } of tasks) {
    for (let repeat = 1; repeat <= repeats; repeat++) {
      for (const { id: armId, agent } of ownArms)
        added.push({ id: newId(), armId, agent, task, taskVersionId, repeat });
    }
  }
  await ledger.add(added);
  ledger.record(actor, 'launch', added.length);
  return added.length;
}
