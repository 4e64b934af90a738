import { eq } from 'drizzle-orm';
import { found, invalid, Refusal, type Issue } from '$lib/domain/refusal';
import { capReached } from '$lib/domain/spend-cap';
import { isLive } from '$lib/domain/status';
import type { Fork } from '$lib/protocol/lineage';
import type { RunDetail } from '$lib/protocol/runs';
import type { SubjectContent } from '$lib/protocol/subjects';
import { requireRole, type Actor } from '../access/actor';
import { trialTrees } from '../captures/record';
import { definitionVersions } from '../definitions/schema';
import type { ArmRow } from '../experiments/schema';
import type { App } from '../platform/app';
import { newId } from '../platform/ids';
import { policyIssues } from '../policy/enforce';
import { withLedger, type Ledger } from '../runs/ledger';
import { getRun } from '../runs/read';
import type { RunRow } from '../runs/schema';
import { guardedAgent, secretIssues, secretsAskedBy } from '../secrets/grants';
import { subjectIssues } from '../subjects/preflight';
import { machineProblem } from '../workers/registry';

/** What launch checked of an arm may have changed since. */
async function armIssues(
  { tx, experiment }: Ledger,
  arm: ArmRow,
  inOthersWorkspace: boolean,
  withNewPrompt: boolean,
): Promise<Issue[]> {
  const [pinned] = await tx
    .select()
    .from(definitionVersions)
    .where(eq(definitionVersions.id, arm.subjectVersionId));
  const agents = [
    { path: 'agent', key: arm.agent, content: found(pinned, 'agent').content as SubjectContent },
  ];
  const problem = experiment.machineKind && (await machineProblem(tx, experiment.machineKind));
  return [
    ...(await secretIssues(tx, experiment.projectId, agents)),
    ...(await subjectIssues(tx, experiment.projectId, agents, [])),
    // Files that another agent left could make this one give its secret away.
    ...(inOthersWorkspace && agents.some(({ content }) => secretsAskedBy(content).length > 0)
      ? [
          {
            path: 'agent',
            message: `"${arm.agent}" holds a secret, so only an admin can start it in a workspace that another agent left.`,
          },
        ]
      : []),
    ...(withNewPrompt && (await guardedAgent(tx, experiment.projectId, agents))
      ? [
          {
            path: 'prompt',
            message: `"${arm.agent}" holds a secret, so only an admin can give it a new prompt.`,
          },
        ]
      : []),
    ...(problem ? [{ path: 'machine', message: problem }] : []),
  ];
}

async function lastWorkspace({ tx }: Ledger, { id: runId, trialId, status }: RunRow): Promise<string> {
  if (trialId && !isLive(status) && status !== 'cancelled')
    return (await trialTrees(tx, { runId, trialId })).after;
  throw new Refusal('wrong_state', 'This run has no finished trial whose workspace could be kept.');
}

async function addChild(app: App, actor: Actor, id: string, fork?: Omit<Fork, 'id'>): Promise<RunDetail> {
  requireRole(actor, 'member');
  const { experiment } = await getRun(app, actor, { id });
  const childId = newId();
  await withLedger(app, { experimentId: experiment.id }, async (ledger) => {
    const parent = found((await ledger.loadByIds([id])).get(id), 'run');
    ledger.requireCurrent(parent);
    const own = ledger.arms.find((arm) => arm.id === parent.armId);
    if (!own)
      throw new Refusal('wrong_state', 'This run was reported or imported, so Crossrun cannot run it.');
    const agent = fork?.agent ?? own.agent;
    const arm = ledger.arms.find((one) => one.agent === agent);
    const inOthersWorkspace =
      actor.role !== 'admin' && agent !== own.agent && Boolean(fork?.keepWorkspace || parent.fork?.workspace);
    const withNewPrompt =
      actor.role !== 'admin' &&
      (fork?.prompt ?? (agent === own.agent ? undefined : parent.fork?.prompt)) !== undefined;
    const issues = arm
      ? [
          ...(await armIssues(ledger, arm, inOthersWorkspace, withNewPrompt)),
          ...(await policyIssues(ledger, { arms: [arm], added: 1 })),
        ]
      : [{ path: 'agent', message: `This experiment has no agent "${agent}".` }];
    if (!arm || issues.length > 0) throw invalid(issues);
    if (arm.state !== 'accepted')
      throw new Refusal(
        'wrong_state',
        `The owner of "${agent}" has not accepted its arm. Use "Retry refused arms" first.`,
      );
    if (capReached(ledger.experiment))
      throw new Refusal(
        'wrong_state',
        'This experiment has reached its spend cap. Raise the cap on its page first.',
      );
    // What the parent itself had changed holds for its children too.
    const changes = {
      prompt: fork?.prompt ?? parent.fork?.prompt,
      workspace: fork?.keepWorkspace ? await lastWorkspace(ledger, parent) : parent.fork?.workspace,
    };
    const { task, taskVersionId, repeat } = parent;
    const name = `${task} · ${agent} (${fork ? 'fork' : 'again'})`;
    await ledger.add([
      {
        id: childId,
        origin: 'child',
        parentId: id,
        armId: arm.id,
        name,
        agent,
        task,
        taskVersionId,
        repeat,
        fork: changes,
      },
    ]);
  });
  return getRun(app, actor, { id: childId });
}

export function runAgain(app: App, actor: Actor, { id }: { id: string }): Promise<RunDetail> {
  return addChild(app, actor, id);
}

export function forkRun(app: App, actor: Actor, { id, ...fork }: Fork): Promise<RunDetail> {
  return addChild(app, actor, id, fork);
}
