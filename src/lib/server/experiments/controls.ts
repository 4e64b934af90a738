import { and, desc, eq, gte, inArray, isNotNull } from 'drizzle-orm';
import { capIssues } from '$lib/domain/policy';
import { found, invalid, Refusal } from '$lib/domain/refusal';
import { scoreOf } from '$lib/domain/score';
import { LIVE_STATUSES, OUTCOMES, type Outcome } from '$lib/domain/status';
import { clip } from '$lib/domain/text';
import type { Experiment, ExperimentPatch } from '$lib/protocol/experiments';
import { requireRole, type Actor } from '../access/actor';
import { audit } from '../audit/record';
import type { App } from '../platform/app';
import { among } from '../platform/db';
import { requireCurrentPolicy } from '../policy/enforce';
import { readPolicy } from '../policy/read';
import { cancel } from '../runs/cancel';
import { withLedger, type Ledger } from '../runs/ledger';
import { runs, trials } from '../runs/schema';
import { ERROR_PREVIEW } from '../runs/transitions';
import { experimentOf } from './read';
import type { ExperimentRow } from './schema';

interface ById {
  id: string;
}

export async function control(
  app: App,
  actor: Actor,
  experimentId: string,
  change: (ledger: Ledger) => Promise<void> | void,
): Promise<Experiment> {
  requireRole(actor, 'member');
  const { ledger } = found(
    await withLedger(app, { experimentId, projectId: actor.projectId }, change),
    'experiment',
  );
  return experimentOf(ledger.experiment, ledger.arms);
}

/** A run that waits for an attempt it no longer has ends as its last trial did. */
async function dropSpentRetries(ledger: Ledger): Promise<void> {
  const spent = await ledger.load(
    and(eq(runs.status, 'queued'), gte(runs.attemptsUsed, ledger.experiment.attempts)),
  );
  const lastTrials = await ledger.tx
    .selectDistinctOn([trials.runId], {
      runId: trials.runId,
      status: trials.status,
      verdicts: trials.verdicts,
      error: trials.error,
    })
    .from(trials)
    .where(
      and(
        among(
          trials.runId,
          spent.map(({ id }) => id),
        ),
        inArray(trials.status, OUTCOMES),
      ),
    )
    .orderBy(trials.runId, desc(trials.number));
  const byId = new Map(spent.map((run) => [run.id, run]));
  for (const { runId, status, verdicts, error } of lastTrials) {
    const run = byId.get(runId);
    if (run)
      ledger.amend(run, {
        status: status as Outcome,
        score: scoreOf(verdicts),
        error: error && clip(error, ERROR_PREVIEW),
      });
  }
}

const ACTIONS = { concurrency: 'concurrency', spendCapUsd: 'spendCap' } as const;

export function setLive<Setting extends keyof typeof ACTIONS>(
  ledger: Ledger,
  actor: Actor,
  setting: Setting,
  value: ExperimentRow[Setting],
): void {
  if (ledger.experiment[setting] === value) return;
  ledger.experiment[setting] = value;
  ledger.record(actor, ACTIONS[setting], value ?? undefined);
}

export function changeExperiment(
  app: App,
  actor: Actor,
  { id, name, attempts, concurrency, spendCapUsd }: ExperimentPatch,
): Promise<Experiment> {
  return control(app, actor, id, async (ledger) => {
    const { experiment } = ledger;
    if (name !== undefined) experiment.name = name;
    if (concurrency !== undefined) setLive(ledger, actor, 'concurrency', concurrency);
    if (spendCapUsd !== undefined && spendCapUsd !== experiment.spendCapUsd) {
      const issues = capIssues((await readPolicy(ledger.tx, actor.projectId)).rules, spendCapUsd);
      if (issues.length > 0) throw invalid(issues);
      setLive(ledger, actor, 'spendCapUsd', spendCapUsd);
    }
    if (attempts !== undefined && attempts !== experiment.attempts) {
      const lowered = attempts < experiment.attempts;
      experiment.attempts = attempts;
      ledger.record(actor, 'attempts', attempts);
      if (lowered) await dropSpentRetries(ledger);
    }
  });
}

export function pauseExperiment(app: App, actor: Actor, { id }: ById): Promise<Experiment> {
  return control(app, actor, id, (ledger) => {
    const { experiment } = ledger;
    if (experiment.waiting + experiment.active === 0)
      throw new Refusal('wrong_state', 'This experiment has no runs left to pause.');
    if (!experiment.paused) ledger.record(actor, 'pause');
    experiment.paused = true;
  });
}

export function resumeExperiment(app: App, actor: Actor, { id }: ById): Promise<Experiment> {
  return control(app, actor, id, (ledger) => {
    if (ledger.experiment.paused) ledger.record(actor, 'resume');
    ledger.experiment.paused = false;
  });
}

export function cancelExperiment(app: App, actor: Actor, { id }: ById): Promise<Experiment> {
  return control(app, actor, id, async (ledger) => {
    const live = await ledger.load(inArray(runs.status, LIVE_STATUSES));
    for (const run of live) cancel(ledger, run, actor);
    if (live.length === 0) return;
    ledger.record(actor, 'cancel', live.length);
    await audit(ledger.tx, actor, 'experiment.cancel', ledger.experiment.name, { runs: live.length });
  });
}

/** Errored trials are forgiven: they stay on record, but neither use an attempt nor count as the first. */
export function retryErrored(app: App, actor: Actor, { id }: ById): Promise<Experiment> {
  return control(app, actor, id, async (ledger) => {
    const errored = await ledger.load(
      and(eq(runs.status, 'errored'), eq(runs.refused, false), isNotNull(runs.armId)),
    );
    if (errored.length === 0)
      throw new Refusal('wrong_state', 'This experiment has no errored runs to retry.');
    await requireCurrentPolicy(ledger, {
      arms: ledger.arms.filter((arm) => errored.some(({ armId }) => armId === arm.id)),
    });
    const failures = new Map<string, number>();
    const failed = await ledger.tx
      .select({ runId: trials.runId })
      .from(trials)
      .where(
        and(
          among(
            trials.runId,
            errored.map((run) => run.id),
          ),
          eq(trials.status, 'failed'),
        ),
      );
    for (const { runId } of failed) failures.set(runId, (failures.get(runId) ?? 0) + 1);
    for (const run of errored) {
      const attemptsUsed = failures.get(run.id) ?? 0;
      ledger.amend(run, {
        status: 'queued',
        attemptsUsed,
        firstOutcome: attemptsUsed ? 'failed' : null,
        losses: 0,
        error: null,
      });
    }
    ledger.record(actor, 'retryErrored', errored.length);
  });
}
