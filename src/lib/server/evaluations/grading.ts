import { and, eq, inArray, isNotNull, isNull, lt, or, sql, type SQL } from 'drizzle-orm';
import { Refusal } from '$lib/domain/refusal';
import { outcomeOf, scoreOf } from '$lib/domain/score';
import type { Values } from '$lib/domain/studies/measures';
import type { Criterion, Verdict } from '$lib/protocol/criteria';
import type { Evaluation } from '$lib/protocol/evaluations';
import type { MachineKind } from '$lib/protocol/machines';
import { requireRole, type Actor } from '../access/actor';
import { audit } from '../audit/record';
import type { App } from '../platform/app';
import { hint } from '../platform/hints';
import { changeList, raiseList } from '../streams/lists';
import { conclude, valuesRead } from './conclude';
import { getEvaluation } from './read';
import { evaluations, evidence, type EvidenceRow } from './schema';
import { wakeGraders } from './wake-ups';

/** One trial that a worker has taken to grade. */
export interface Claim extends Pick<
  EvidenceRow,
  'evaluationId' | 'position' | 'claims' | 'losses' | 'values'
> {
  projectId: string;
  trialId: string;
  machine: MachineKind;
  criteria: Criterion[];
}

type Grade = Pick<EvidenceRow, 'graded' | 'values'>;

/** A criterion that could not judge makes an error, never a "not met". */
export function regraded(
  values: Values,
  verdicts: Verdict[],
  error: string | null,
  warnings: string[] = [],
): Grade {
  const status = error === null ? outcomeOf(verdicts, 0) : 'errored';
  const score = (error === null ? scoreOf(verdicts) : null) ?? undefined;
  return {
    graded: { status, verdicts, error, warnings },
    values: { ...values, passRate: Number(status === 'passed'), score },
  };
}

const leaseOf = ({ config }: App): SQL => sql`now() + make_interval(secs => ${config.leaseSeconds})`;

const isHeld = ({ evaluationId, position, claims }: Claim): SQL | undefined =>
  and(
    eq(evidence.evaluationId, evaluationId),
    eq(evidence.position, position),
    eq(evidence.claims, claims),
    isNotNull(evidence.waitsFor),
  );

/** Takes a waiting trial, or one whose worker has died. Earliest positions go first, so evaluations take turns. */
export async function claimGrading(app: App, kinds: MachineKind[]): Promise<Claim | undefined> {
  const { evaluationId, position, claims, losses, values, leaseUntil, waitsFor, trialId } = evidence;
  const next = app.db
    .select({ evaluationId, position })
    .from(evidence)
    .where(and(inArray(waitsFor, kinds), or(isNull(leaseUntil), lt(leaseUntil, sql`now()`))))
    .orderBy(position)
    .limit(1)
    .for('update', { skipLocked: true });
  const [row] = await app.db
    .update(evidence)
    .set({
      claims: sql`${claims} + 1`,
      losses: sql`${losses} + (${leaseUntil} is not null)::int`,
      leaseUntil: leaseOf(app),
    })
    .from(evaluations)
    .where(and(sql`(${evaluationId}, ${position}) = ${next}`, eq(evaluations.id, evaluationId)))
    .returning({
      evaluationId,
      position,
      claims,
      losses,
      values,
      trialId,
      machine: sql<MachineKind>`${waitsFor}`,
      projectId: evaluations.projectId,
      rubric: evaluations.rubric,
    });
  return row && { ...row, trialId: row.trialId ?? '', criteria: row.rubric?.criteria ?? [] };
}

/** False once it was cancelled, deleted or taken over. */
export async function renewClaim(app: App, claim: Claim): Promise<boolean> {
  const leased = and(isHeld(claim), isNotNull(evidence.leaseUntil));
  const { count } = await app.db
    .update(evidence)
    .set({ leaseUntil: leaseOf(app) })
    .where(leased);
  return count > 0;
}

export async function releaseClaim(app: App, claim: Claim): Promise<void> {
  await app.db.update(evidence).set({ leaseUntil: null }).where(isHeld(claim));
  wakeGraders(app, claim.machine);
}

/** The last grade completes the evaluation, in the same transaction. */
export async function recordGrade(app: App, claim: Claim, grade: Grade): Promise<void> {
  const own = eq(evaluations.id, claim.evaluationId);
  const list = await app.db.transaction(async (tx) => {
    const [evaluation] = await tx.select().from(evaluations).where(own).for('no key update');
    const { count } = await tx
      .update(evidence)
      .set({ ...grade, waitsFor: null, leaseUntil: null })
      .where(isHeld(claim));
    if (!evaluation || count === 0) return [];
    const graded = evaluation.graded + 1;
    const isLast = graded === evaluation.toGrade;
    const result = isLast && (await conclude(tx, evaluation, await valuesRead(tx, evaluation.id)));
    await tx
      .update(evaluations)
      .set({ graded, version: evaluation.version + 1, ...result })
      .where(own);
    return isLast ? [await raiseList(tx, 'evaluations', claim.projectId)] : [];
  });
  hint(app, [`evaluation:${claim.evaluationId}`, ...list]);
}

export async function cancelEvaluation(app: App, actor: Actor, { id }: { id: string }): Promise<Evaluation> {
  requireRole(actor, 'member');
  const { objective } = await getEvaluation(app, actor, { id });
  await changeList(app, 'evaluations', actor.projectId, async (tx) => {
    const { count } = await tx
      .update(evaluations)
      .set({ status: 'cancelled', version: sql`${evaluations.version} + 1` })
      .where(and(eq(evaluations.id, id), eq(evaluations.status, 'grading')));
    if (count === 0) throw new Refusal('wrong_state', 'This evaluation has already ended.');
    await tx
      .update(evidence)
      .set({ waitsFor: null, leaseUntil: null })
      .where(and(eq(evidence.evaluationId, id), isNotNull(evidence.waitsFor)));
    await audit(tx, actor, 'evaluation.cancel', objective.key, { id });
  });
  hint(app, [`evaluation:${id}`]);
  return getEvaluation(app, actor, { id });
}
