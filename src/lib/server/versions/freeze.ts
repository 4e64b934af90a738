import { createHash, hash } from 'node:crypto';
import { and, eq } from 'drizzle-orm';
import pLimit from 'p-limit';
import { LIMITS } from '$lib/domain/limits';
import { found, invalid } from '$lib/domain/refusal';
import type { ResultRow } from '$lib/domain/statistics/rows';
import { storable } from '$lib/domain/text';
import type { FrozenRun, NewVersion, Version } from '$lib/protocol/versions';
import { requireRole, type Actor } from '../access/actor';
import { findExperiment } from '../experiments/read';
import { experiments } from '../experiments/schema';
import { ofScope, runScope } from '../experiments/scope';
import type { App } from '../platform/app';
import { among, insertRows, sqlState, type Db } from '../platform/db';
import { newId } from '../platform/ids';
import { readResultRows } from '../results/rows';
import { runs } from '../runs/schema';
import { findText } from '../texts/stored';
import { canonical, contentOf } from './content';
import { Figures } from './figures';
import { gatherRuns } from './gather';
import { getVersion } from './read';
import { versionRuns, versions } from './schema';
import { selection } from './selection';

const CHANGED_MEANWHILE = '40001';

/** A freeze holds a connection throughout, and most must stay free for others. */
const inTurn = pLimit(2);

function rowOf(
  run: FrozenRun,
  result: ResultRow | undefined,
): Omit<typeof versionRuns.$inferInsert, 'versionId' | 'number'> {
  const { name, task, agent, repeat, status, live, attemptsUsed, score, durationMs, costUsd } = run;
  const record = canonical(run);
  const unmet = run.verdicts.filter(({ met }) => !met).map(({ key }) => key);
  return {
    name,
    task,
    agent,
    repeat,
    status,
    live,
    attemptsUsed,
    score,
    durationMs,
    costUsd,
    runId: run.id,
    record,
    digest: hash('sha256', record, 'base64'),
    firstStatus: run.firstAttempt ?? status,
    child: run.origin === 'child',
    unmet: [...new Set([...unmet, ...(result?.first?.unmet ?? [])])],
    errors: [result?.first?.error, result?.error].filter(Boolean).join('\n'),
  };
}

async function freeze(tx: Db, actor: Actor, input: NewVersion): Promise<string> {
  const { projectId } = actor;
  // This lock lets runs go on, and makes a deletion wait.
  await tx
    .select({ id: experiments.id })
    .from(experiments)
    .where(and(eq(experiments.id, input.id), eq(experiments.projectId, projectId)))
    .for('key share');
  const { id, name, question, attempts, arms, revision } = found(
    await findExperiment(tx, projectId, input.id, input.revision),
    'experiment',
  );
  const scope = await runScope(tx, projectId, input);
  const matching = await selection(tx, projectId, scope, input);
  const notes = (await findText(tx, projectId, `overview:${id}`))?.plain ?? '';
  const experiment = {
    id,
    name,
    question,
    notes,
    attempts,
    ...(revision > 1 && { revision }),
    runs: await tx.$count(runs, ofScope(scope)),
  };
  const versionId = newId();
  const figures = new Figures(arms);

  async function* stored(): AsyncGenerator<string[]> {
    for await (const batch of gatherRuns(tx, matching)) {
      const these = among(
        runs.id,
        batch.map((run) => run.id),
      );
      const results = new Map((await readResultRows(tx, id, -1, these)).map((row) => [row.id, row]));
      const rows = batch.map((run) => {
        figures.add(run, results.get(run.id));
        return { versionId, number: figures.total, ...rowOf(run, results.get(run.id)) };
      });
      await insertRows(tx, versionRuns, rows);
      yield rows.map(({ record }) => record);
    }
  }

  let summary: ReturnType<Figures['summary']> | undefined;
  const summarised = (): NonNullable<typeof summary> => (summary ??= figures.summary());
  const sha256 = createHash('sha256');
  for await (const text of contentOf(experiment, stored(), summarised)) sha256.update(text);
  if (figures.total === 0) {
    throw invalid([
      experiment.runs > 0
        ? { path: 'filter', message: 'No run matches it, so there is nothing to freeze.' }
        : { path: '', message: 'This experiment has no runs to freeze yet.' },
    ]);
  }
  await tx.insert(versions).values({
    id: versionId,
    projectId,
    experimentId: id,
    label: storable(input.label),
    hash: sha256.digest('hex'),
    total: figures.total,
    liveRuns: figures.liveRuns,
    experiment,
    summary: await summarised(),
    createdBy: actor.name,
  });
  return versionId;
}

/** Copies the runs as they stand at one moment, however long that takes. */
export async function createVersion(app: App, actor: Actor, input: NewVersion): Promise<Version> {
  requireRole(actor, 'member');
  const id = await inTurn(() =>
    app.db.transaction((tx) => freeze(tx, actor, input), { isolationLevel: 'repeatable read' }),
  ).catch((error: unknown) => {
    // Only a deletion conflicts with the lock.
    if (sqlState(error) !== CHANGED_MEANWHILE) throw error;
  });
  return getVersion(app, actor, { id: found(id ?? null, 'experiment'), limit: LIMITS.pageSize });
}
