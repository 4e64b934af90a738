import { and, eq } from 'drizzle-orm';
import type { DefinitionKind } from '$lib/domain/definitions';
import { capUnder } from '$lib/domain/policy';
import { found, invalid, Refusal, type Issue } from '$lib/domain/refusal';
import type { Experiment } from '$lib/protocol/experiments';
import type { ByRevision } from '$lib/protocol/revision-query';
import type { Revise, Revised } from '$lib/protocol/revisions';
import { requireRole, type Actor } from '../access/actor';
import { retryRefusedArms } from '../arms/offer';
import { audit } from '../audit/record';
import { unusable } from '../definitions/issues';
import { findDefinitions } from '../definitions/read';
import type { App } from '../platform/app';
import type { Db } from '../platform/db';
import { hashOf } from '../platform/hash';
import { decide } from '../policy/decide';
import { readPolicy } from '../policy/read';
import { openLedger, type Ledger } from '../runs/ledger';
import { approveTasks } from '../secrets/task-approvals';
import { askServices, askServicesOf } from '../services/preflight';
import { setLive } from './controls';
import { closeLaunch, finishLaunch } from './launch';
import { readPinned, runCount, type Pinned } from './pinned';
import { preflight, readinessIssues, type Plan } from './preflight';
import { getExperiment } from './read';
import { addRevision, createRuns, methodOf, pinPlan, type Method, type Pins } from './revision-rows';
import { experiments, type ExperimentRow } from './schema';

async function launchedExperiment(db: Db, { projectId }: Actor, id: string): Promise<ExperimentRow> {
  const [row] = await db
    .select()
    .from(experiments)
    .where(and(eq(experiments.id, id), eq(experiments.projectId, projectId)));
  const experiment = found(row, 'experiment');
  if (experiment.machineKind === null)
    throw new Refusal(
      'wrong_state',
      'This experiment was not launched, so it has no revisions: its runs report themselves.',
    );
  return experiment;
}

/** Neither the order of tasks and agents counts, nor attempts that were already set on the live page. */
async function isUnchanged(
  { tx, experiment }: Ledger,
  method: Method,
  { tasks, agents }: Pins,
): Promise<boolean> {
  const { revision, arms } = await readPinned(tx, experiment.id, experiment.latestRevision, { tasks: false });
  const wasSetLive = revision.number === experiment.revision && method.attempts === experiment.attempts;
  const pinned = Object.fromEntries(Object.keys(method).map((key) => [key, revision[key as keyof Method]]));
  const versions = [...revision.taskVersionIds, ...arms.map((arm) => arm.subjectVersionId)];
  return (
    hashOf([wasSetLive ? { ...pinned, attempts: method.attempts } : pinned, versions.sort()]) ===
    hashOf([method, [...tasks, ...agents].map(({ versionId }) => versionId).sort()])
  );
}

/** What is the experiment's and not a revision's changes at once. Left out, a name, question or "At once" stays. */
function applySettings(ledger: Ledger, actor: Actor, { document, decision }: Plan, given: object): void {
  const { experiment } = ledger;
  if ('name' in given) experiment.name = document.name;
  if ('question' in given) experiment.question = document.question;
  if ('concurrency' in given) setLive(ledger, actor, 'concurrency', document.concurrency);
  experiment.gate = document.gate ?? null;
  // Runs that are under way don't lose their cap to a document that was written for the next revision.
  const cap =
    document.spendCapUsd ?? (experiment.waiting + experiment.active > 0 ? experiment.spendCapUsd : null);
  setLive(ledger, actor, 'spendCapUsd', capUnder(decision.policy.rules, cap));
}

const isStarted = ({ revision, saved }: ExperimentRow, number: number): boolean =>
  revision === number && !saved;

async function start(
  ledger: Ledger,
  actor: Actor,
  revision: Parameters<typeof createRuns>[2],
): Promise<void> {
  const runs = await createRuns(ledger, actor, revision);
  await audit(ledger.tx, actor, 'experiment.launch', ledger.experiment.name, {
    runs,
    revision: revision.number,
  });
}

/** All or nothing, as a launch is. Sent twice it makes one revision, since the second time it changes nothing. */
export async function reviseExperiment(app: App, actor: Actor, input: Revise): Promise<Revised> {
  requireRole(actor, 'member');
  const { id, document } = input;
  await launchedExperiment(app.db, actor, id);
  const served = input.start ? await askServicesOf(app, actor.projectId, document) : undefined;
  const { launched, created, number, wasStarted } = await app.db.transaction(async (tx) => {
    const plan = await preflight(app, tx, actor, document, { start: input.start, served });
    const pins = await pinPlan(tx, actor, plan);
    // Locked only now, so that the checks don't hold up runs that are under way.
    const ledger = found(await openLedger(tx, id), 'experiment');
    const { experiment } = ledger;
    const method = methodOf(plan);
    const created = !(await isUnchanged(ledger, method, pins));
    applySettings(ledger, actor, plan, document);
    if (created) {
      ledger.record(actor, 'revise', ++experiment.latestRevision);
      await addRevision(ledger, actor, plan, pins);
      await audit(tx, actor, 'experiment.revise', experiment.name, { revision: experiment.latestRevision });
    }
    const number = experiment.latestRevision;
    const wasStarted = isStarted(experiment, number);
    if (input.start && !wasStarted) {
      // An unchanged revision keeps its own order of tasks.
      const { tasks } = created ? pins : pinsOf(await readPinned(tx, id, number, { tasks: true }));
      await start(ledger, actor, { number, tasks, agents: plan.agents, ...method });
    }
    return { launched: await closeLaunch(ledger), created, number, wasStarted };
  });
  const current = await finishLaunch(app, actor, launched);
  if (input.start)
    return { created, experiment: wasStarted ? await retryRefusedArms(app, actor, { id }) : current };
  return { created, experiment: await getExperiment(app, actor, { id, revision: number }) };
}

function pinsOf({ tasks, agents }: Pinned): Pins {
  return { tasks: tasks.map(({ saved }) => saved), agents: agents.map(({ saved }) => saved) };
}

async function archivedIssues(
  db: Db,
  projectId: string,
  { tasks, agents, machine }: Pinned,
): Promise<Issue[]> {
  const today = (await findDefinitions(db, projectId, 'machine', [machine.key])).get(machine.key);
  const all = { task: tasks, subject: agents, machine: [{ ...machine, saved: today }] };
  return Object.entries(all).flatMap(([kind, entries]) =>
    entries.flatMap(({ path, key, saved }) => {
      const message = unusable(kind as DefinitionKind, key, saved);
      return message ? { path, message } : [];
    }),
  );
}

function requireStartable({ revision }: ExperimentRow, number: number): void {
  if (number >= revision) return;
  throw new Refusal(
    'wrong_state',
    `Revision ${revision} has taken its place. To run what revision ${number} pins, edit it into a new revision.`,
  );
}

/** Checks a saved revision as of today, and creates its runs. One that has its runs keeps them. */
export async function startRevision(
  app: App,
  actor: Actor,
  { id, revision }: ByRevision,
): Promise<Experiment> {
  requireRole(actor, 'member');
  const { projectId } = actor;
  const seen = await launchedExperiment(app.db, actor, id);
  const number = revision ?? seen.latestRevision;
  if (isStarted(seen, number)) return retryRefusedArms(app, actor, { id });
  requireStartable(seen, number);
  const pinned = await readPinned(app.db, id, number, { tasks: true });
  const served = await askServices(
    app,
    projectId,
    pinned.agents.map(({ content }) => content),
  );
  const launched = await app.db.transaction(async (tx) => {
    const { policy, violations } = decide(await readPolicy(tx, projectId), pinned, runCount(pinned));
    const issues = [
      ...(await archivedIssues(tx, projectId, pinned)),
      ...(await readinessIssues(app, tx, actor, pinned, served)),
      ...violations,
    ];
    if (issues.length > 0) throw invalid(issues);
    await approveTasks(tx, actor, pinned);

    const ledger = found(await openLedger(tx, id), 'experiment');
    const { experiment } = ledger;
    // Someone else may have started one meanwhile.
    if (isStarted(experiment, number)) return undefined;
    requireStartable(experiment, number);
    experiment.spendCapUsd = capUnder(policy.rules, experiment.spendCapUsd);
    await start(ledger, actor, { ...pinned.revision, tasks: pinsOf(pinned).tasks, agents: pinned.agents });
    return closeLaunch(ledger);
  });
  return launched ? finishLaunch(app, actor, launched) : retryRefusedArms(app, actor, { id });
}
