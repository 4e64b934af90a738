import { and, eq } from 'drizzle-orm';
import { z } from 'zod';
import { capUnder } from '$lib/domain/policy';
import { found, Refusal } from '$lib/domain/refusal';
import type { Experiment } from '$lib/protocol/experiments';
import { experimentDocument } from '$lib/protocol/launch';
import { requireRole, type Actor } from '../access/actor';
import { offerArms } from '../arms/offer';
import { audit } from '../audit/record';
import type { App } from '../platform/app';
import { lockName, type Db } from '../platform/db';
import { hashOf } from '../platform/hash';
import { newId } from '../platform/ids';
import { Ledger } from '../runs/ledger';
import { askServicesOf, type Served } from '../services/preflight';
import { preflight } from './preflight';
import { experimentOf, findExperiment } from './read';
import { addRevision, createRuns, methodOf, pinPlan } from './revision-rows';
import { experiments } from './schema';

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

export interface Launched {
  experiment: Experiment;
  announce?: (app: App) => void;
}

export async function closeLaunch(ledger: Ledger): Promise<Launched> {
  const announce = await ledger.close();
  return { experiment: experimentOf(ledger.experiment, ledger.arms), announce };
}

/** The second phase, once the transaction has committed. */
export function finishLaunch(
  app: App,
  { projectId }: Pick<Actor, 'projectId'>,
  { experiment, announce }: Launched,
): Promise<Experiment> {
  announce?.(app);
  return offerArms(app, projectId, experiment);
}

type Options = Partial<Idempotency> & { scheduleId?: string; start?: boolean; served?: Served };

/** The caller has checked the actor's role, and calls `finishLaunch`. */
export async function launchWithin(
  app: App,
  tx: Db,
  actor: Actor,
  input: unknown,
  { start = true, served, ...source }: Options,
): Promise<Launched> {
  const plan = await preflight(app, tx, actor, input, { start, served });
  const { name, question, attempts, concurrency, spendCapUsd = null, gate } = plan.document;
  const pins = await pinPlan(tx, actor, plan);
  const [experiment] = await tx
    .insert(experiments)
    .values({
      id: newId(),
      projectId: actor.projectId,
      name,
      question,
      attempts,
      concurrency,
      spendCapUsd: capUnder(plan.decision.policy.rules, spendCapUsd),
      gate,
      ...source,
      saved: true,
      status: 'queued',
      tally: {},
      tickets: [],
      activity: [],
      machineKind: plan.machine.content.kind,
      createdBy: actor.name,
    })
    .returning();
  const ledger = new Ledger(tx, found(experiment, 'experiment'), []);
  await addRevision(ledger, actor, plan, pins);
  if (start) {
    const runs = await createRuns(ledger, actor, {
      number: 1,
      tasks: pins.tasks,
      agents: plan.agents,
      ...methodOf(plan),
    });
    await audit(tx, actor, 'experiment.launch', name, { runs, scheduleId: source.scheduleId });
  } else await audit(tx, actor, 'experiment.save', name);
  return closeLaunch(ledger);
}

/** All or nothing: a refused launch writes nothing, the definitions given in place included. */
export async function launchExperiment(
  app: App,
  actor: Actor,
  input: unknown,
  { start = true } = {},
): Promise<Experiment> {
  requireRole(actor, 'member');
  const idempotencyKey = keyed.safeParse(input).data?.idempotencyKey;
  const idempotency = idempotencyKey
    ? { idempotencyKey, documentHash: hashOf(start ? (input as object) : { saved: input }) }
    : undefined;
  const served = start ? await askServicesOf(app, actor.projectId, input) : undefined;
  const launched = await app.db.transaction(async (tx): Promise<Launched> => {
    const earlier = idempotency && (await earlierLaunch(tx, actor.projectId, idempotency));
    return earlier
      ? { experiment: earlier }
      : launchWithin(app, tx, actor, input, { start, served, ...idempotency });
  });
  return finishLaunch(app, actor, launched);
}
