import { and, eq, sql } from 'drizzle-orm';
import { found, Refusal } from '$lib/domain/refusal';
import { outcomeOf, scoreOf } from '$lib/domain/score';
import { isLive } from '$lib/domain/status';
import type { Verdict } from '$lib/protocol/criteria';
import type { TrialSummary } from '$lib/protocol/runs';
import type { VerdictOverride } from '$lib/protocol/verdicts';
import { requireRole, type Actor } from '../access/actor';
import { audit } from '../audit/record';
import type { App } from '../platform/app';
import { firstTrial } from '../results/rows';
import { withLedger, type Ledger } from '../runs/ledger';
import { runs, trials, type RunRow } from '../runs/schema';
import { trialSummaryColumns, trialSummaryOf } from '../runs/views';

async function isFirstAttempt({ tx }: Ledger, run: RunRow, trialId: string): Promise<boolean> {
  const first = sql`(select id from ${firstTrial} first_trial)`;
  return (await tx.$count(runs, and(eq(runs.id, run.id), eq(first, trialId)))) > 0;
}

function overridden(verdict: Verdict, { met, note }: VerdictOverride, by: string, at: Date): Verdict {
  const judged = verdict.override?.judged ?? verdict.met;
  return { ...verdict, met, override: { judged, note, by, at: at.toISOString() } };
}

/** A person's word replaces a verdict's, which is kept. No trial is started or undone by it. */
export async function overrideVerdict(app: App, actor: Actor, input: VerdictOverride): Promise<TrialSummary> {
  requireRole(actor, 'member');
  const { id, key, met, note } = input;
  const { projectId } = actor;
  const [place] = await app.db
    .select({ experimentId: runs.experimentId, runId: runs.id })
    .from(trials)
    .innerJoin(runs, eq(runs.id, trials.runId))
    .where(and(eq(trials.id, id), eq(runs.projectId, projectId)));
  const { experimentId, runId } = found(place, 'trial');

  const done = await withLedger(app, { experimentId, projectId }, async (ledger) => {
    const run = found((await ledger.loadByIds([runId])).get(runId), 'trial');
    const [stored] = await ledger.tx.select(trialSummaryColumns).from(trials).where(eq(trials.id, id));
    const trial = found(stored, 'trial');
    if (isLive(run.status)) {
      throw new Refusal('wrong_state', 'This run is still going. Override its verdicts once it has settled.');
    }
    const before = trial.verdicts.find((verdict) => verdict.key === key);
    if (!before) throw new Refusal('not_found', `This trial has no verdict "${key}".`);
    const verdicts = trial.verdicts.map((verdict) =>
      verdict === before ? overridden(verdict, input, actor.name, ledger.now) : verdict,
    );
    const status = outcomeOf(verdicts, trial.exitCode);
    ledger.amendTrial(run, { verdicts, status }, id);
    if (run.trialId === id && (run.status === 'passed' || run.status === 'failed')) {
      ledger.amend(run, { status, score: scoreOf(verdicts) });
    }
    if (run.firstOutcome && (await isFirstAttempt(ledger, run, id)))
      ledger.amend(run, { firstOutcome: status });
    const target = `${run.name ?? `${run.task} · ${run.agent}`}: ${key}`;
    await audit(ledger.tx, actor, 'verdict.override', target, { runId, trialId: id, met, note });
    return trialSummaryOf({ ...trial, verdicts, status, version: run.streamVersion });
  });
  return found(done, 'trial').result;
}
