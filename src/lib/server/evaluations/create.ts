import { eq, sql } from 'drizzle-orm';
import { found, invalid, Refusal } from '$lib/domain/refusal';
import { accuracyOf, caseOf } from '$lib/domain/studies/accuracy';
import type { Evaluation, NewEvaluation, ObjectivePin } from '$lib/protocol/evaluations';

import { requireRole, type Actor } from '../access/actor';
import { audit } from '../audit/record';
import { experiments } from '../experiments/schema';
import type { RunScope } from '../experiments/scope';
import { chooseObjective, pinnedObjectives } from '../objectives/pins';
import type { App } from '../platform/app';
import { insertRows, snapshot, type Db } from '../platform/db';
import { hashOf } from '../platform/hash';
import { newId } from '../platform/ids';
import { changeList } from '../streams/lists';
import { conclude, valuesRead } from './conclude';
import { gatherRuns, type Read, type ReadRun } from './gather';
import { regraded } from './grading';
import { readPrediction } from './prediction';
import { findEvaluation } from './read';
import { pinRubric } from './rubric';
import { evaluations, evidence, type EvaluationRow, type EvidenceRow } from './schema';
import { simulatedPrediction } from './simulated';
import { sourceOf } from './source';
import { wakeGraders } from './wake-ups';

interface Draft extends Partial<EvaluationRow> {
  objective: ObjectivePin;
  rows: (Read & Partial<EvidenceRow>)[];
}

type OfRuns = NewEvaluation<'retrospective' | 'actualVersusPredicted'>;

async function chosenRuns(
  tx: Db,
  scope: RunScope,
  input: OfRuns,
  { measures }: ObjectivePin,
): Promise<ReadRun[]> {
  const all = await gatherRuns(tx, scope, input.basis, measures);
  if (all.length === 0)
    throw new Refusal(
      'wrong_state',
      `${input.revision ? 'This revision' : 'This experiment'} has no runs to score.`,
    );
  if (!input.agents) return all;
  const [present, wanted] = [new Set(all.map(({ read }) => read.agent)), new Set(input.agents)];
  const issues = input.agents.flatMap((agent, index) =>
    present.has(agent)
      ? []
      : { path: `agents.${index}`, message: `This experiment has no agent "${agent}".` },
  );
  if (issues.length > 0) throw invalid(issues);
  return all.filter(({ read }) => wanted.has(read.agent));
}

async function retrospective(
  tx: Db,
  projectId: string,
  input: NewEvaluation<'retrospective'>,
): Promise<Draft> {
  const { machine, scope } = await sourceOf(tx, projectId, input);
  const source = { experimentId: scope.experimentId, revisionId: scope.revisionId };
  const [pinned] = (await pinnedObjectives(tx, [source.revisionId ?? ''])).values();
  const key = input.objective ?? (input.objectiveVersion ? pinned?.key : undefined);
  const objective = key ? await chooseObjective(tx, projectId, key, input.objectiveVersion) : pinned;
  if (!objective)
    throw invalid([{ path: 'objective', message: 'This experiment pins no objective. Choose one.' }]);
  const runs = await chosenRuns(tx, scope, input, objective);
  const draft = { ...source, objective, basis: input.basis };
  if (!input.rubric) return { ...draft, rows: runs.map(({ read }) => read) };

  if (!machine || !source.revisionId)
    throw invalid([{ path: 'rubric', message: 'Only runs that were launched here can be graded again.' }]);
  const tasks = new Set(runs.flatMap(({ read }) => read.taskVersionId ?? []));
  return {
    ...draft,
    rubric: await pinRubric(tx, projectId, input.rubric, [...tasks], machine),
    rows: runs.map(({ read, hasResult, ungradable }) => {
      if (!hasResult) return read;
      if (ungradable) return { ...read, ...regraded(read.values, [], ungradable) };
      return {
        ...read,
        values: { ...read.values, passRate: undefined, score: undefined },
        waitsFor: machine,
      };
    }),
  };
}

async function prospective(tx: Db, projectId: string, input: NewEvaluation<'prospective'>): Promise<Draft> {
  if ([input.rows, input.file, input.simulated].filter(Boolean).length !== 1)
    throw invalid([{ path: 'rows', message: 'Give one of `rows`, `file` and `simulated`.' }]);
  const objective = await chooseObjective(tx, projectId, input.objective, input.objectiveVersion);
  const { rows: prediction, simulated } = input.simulated
    ? await simulatedPrediction(tx, projectId, input.simulated, objective.measures)
    : { rows: await readPrediction(tx, projectId, input, objective.measures), simulated: undefined };
  // The database's clock, which every process shares.
  const [now] = await tx.execute<{ ms: string }>(
    sql`select ceil(extract(epoch from clock_timestamp()) * 1000) as ms`,
  );
  const [id, createdAt] = [newId(), new Date(Number(now?.ms))];
  const at = createdAt.toISOString();
  const noRun = { repeat: 1, taskVersionId: null, runId: null, trialId: null, tree: null, original: null };
  return {
    id,
    objective,
    createdAt,
    seal: { id, at, hash: hashOf({ at, objective, prediction, simulated }), simulated },
    rows: prediction.map((row) => ({ ...noRun, ...row })),
  };
}

async function actualVersusPredicted(
  tx: Db,
  projectId: string,
  input: NewEvaluation<'actualVersusPredicted'>,
): Promise<Draft> {
  const refused = (message: string): Refusal => invalid([{ path: 'predictionId', message }]);
  const { mode, objective, seal } = found(
    await findEvaluation(tx, projectId, input.predictionId),
    'prediction',
  );
  if (mode !== 'prospective' || !seal)
    throw refused('This evaluation is no prediction. Choose a prospective one.');
  const { scope } = await sourceOf(tx, projectId, input);
  const { experimentId, revisionId } = scope;
  const runs = await chosenRuns(tx, scope, input, objective);
  const [began] = runs.flatMap(({ startedAt }) => startedAt?.toISOString() ?? []).sort();
  if (began && began < seal.at) {
    throw refused(
      `This was sealed at ${seal.at}, after the runs began at ${began}, so it did not predict them. Launch the experiment again.`,
    );
  }
  const prediction = (await valuesRead(tx, seal.id)).filter(
    ({ agent }) => input.agents?.includes(agent) ?? true,
  );
  const rows = runs.map(({ read }) => read);
  const accuracy = objective.measures.map(({ key }) => accuracyOf(key, prediction, rows));
  if (accuracy.every(({ count }) => count === 0))
    throw refused('Nothing that this predicts was measured in the experiment. Check its agents and cases.');
  const predicted = new Map(prediction.map((row) => [caseOf(row), row.values]));
  return {
    experimentId,
    revisionId,
    objective,
    seal,
    basis: input.basis,
    accuracy: accuracy.filter(({ count, unmatched }) => count + unmatched > 0),
    rows: rows.map((row) => ({
      ...row,
      predicted: predicted.get(caseOf(row)) ?? predicted.get(caseOf({ ...row, task: null })) ?? null,
    })),
  };
}

export async function createEvaluation(app: App, actor: Actor, input: NewEvaluation): Promise<Evaluation> {
  requireRole(actor, 'member');
  const { projectId } = actor;
  const { rows, ...draft } = await snapshot(app.db, (tx) => {
    if (input.mode === 'prospective') return prospective(tx, projectId, input);
    if (input.mode === 'retrospective') return retrospective(tx, projectId, input);
    return actualVersusPredicted(tx, projectId, input);
  });
  const { id = newId(), objective, experimentId } = draft;
  const toGrade = rows.filter(({ waitsFor }) => waitsFor).length;
  const made = {
    ...draft,
    id,
    projectId,
    mode: input.mode,
    objectiveId: objective.id,
    createdBy: actor.name,
  };
  const result = toGrade ? { status: 'grading' as const, subjects: [] } : await conclude(app.db, made, rows);

  const evaluation = await changeList(app, 'evaluations', projectId, async (tx) => {
    if (experimentId) {
      const still = tx
        .select({ id: experiments.id })
        .from(experiments)
        .where(eq(experiments.id, experimentId));
      found((await still.for('key share'))[0], 'experiment');
    }
    await tx
      .insert(evaluations)
      .values({ accuracy: [], ...made, ...result, toGrade, evidenceCount: rows.length });
    const blank = { evaluationId: id, graded: null, predicted: null, waitsFor: null };
    await insertRows(
      tx,
      evidence,
      rows.map((row, position) => ({ ...blank, ...row, position })),
    );
    await audit(tx, actor, 'evaluation.create', objective.key, { id, mode: input.mode });
    return found(await findEvaluation(tx, projectId, id), 'evaluation');
  });
  const machine = rows.find(({ waitsFor }) => waitsFor)?.waitsFor;
  if (machine) wakeGraders(app, machine, toGrade);
  return evaluation;
}
