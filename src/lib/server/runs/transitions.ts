import { afterTrial } from '$lib/domain/retry';
import { outcomeOf, scoreOf } from '$lib/domain/score';
import { isHeld } from '$lib/domain/spend-cap';
import { isActive } from '$lib/domain/status';
import { clip } from '$lib/domain/text';
import { addKnown, addUsage, NO_USAGE, usageGrowth, type Usage } from '$lib/domain/usage';
import type { Lease, TrialEnding, TrialWork } from '$lib/protocol/trial-work';
import type { App } from '../platform/app';
import { among } from '../platform/db';
import { newId } from '../platform/ids';
import { withLedger, type Ledger } from './ledger';
import { pinnedWork } from './pinned';
import { trials, type RunRow } from './schema';

export type Report =
  | { kind: 'judging'; lease: Lease }
  /** The trial's usage so far, not an increment, so that sending it twice is harmless. */
  | { kind: 'usage'; lease: Lease; usage: Usage }
  | { kind: 'end'; lease: Lease; ending: TrialEnding };

export type Transition = { kind: 'claim'; ticket: string } | Report;

export const ERROR_PREVIEW = 300;

/** Whether a write from this trial still counts. */
export function holdsLease(run: RunRow | undefined, trialId: string): run is RunRow {
  return run?.trialId === trialId && isActive(run.status);
}

function startJudging(ledger: Ledger, run: RunRow): void {
  if (run.status !== 'running') return;
  ledger.move(run, 'judging');
  ledger.amendTrial(run, { status: 'judging' });
}

export function endTrial(ledger: Ledger, run: RunRow, ending: TrialEnding): void {
  const judged = ending.kind === 'judged';
  if (judged) startJudging(ledger, run);
  const how = judged ? outcomeOf(ending.verdicts, ending.exitCode) : ending.kind;
  const output = 'answer' in ending ? ending : undefined;
  const allowed = output?.isFinal ? 0 : ledger.experiment.attempts;
  const { status, outcome, attemptsUsed, losses } = afterTrial(how, run, allowed);
  const error = judged ? null : ending.error;
  ledger.amendTrial(run, {
    status: outcome ?? 'lost',
    error,
    answer: output?.answer ?? null,
    stderr: output?.stderr ?? null,
    exitCode: output?.exitCode ?? null,
    durationMs: output?.durationMs ?? null,
    warnings: output?.warnings ?? [],
    verdicts: judged ? ending.verdicts : [],
    reward: judged ? (ending.reward ?? null) : null,
    leaseUntil: null,
    endedAt: ledger.now,
  });
  const settled = status !== 'queued';
  ledger.move(run, status, {
    attemptsUsed,
    losses,
    firstOutcome: run.firstOutcome ?? outcome,
    durationMs: addKnown(run.durationMs, output?.durationMs),
    score: settled && judged ? scoreOf(ending.verdicts) : null,
    error: settled && error ? clip(error, ERROR_PREVIEW) : null,
  });
}

async function applyReports(ledger: Ledger, reports: Report[]): Promise<void> {
  if (reports.length === 0) return;
  const byId = await ledger.loadByIds(reports.map(({ lease }) => lease.runId));
  const spending = reports.filter(({ kind }) => kind === 'usage').map(({ lease }) => lease.trialId);
  const spent = new Map<string, Usage>();
  if (spending.length > 0) {
    for (const trial of await ledger.tx.select().from(trials).where(among(trials.id, spending)))
      spent.set(trial.id, trial);
  }
  for (const report of reports) {
    const { runId, trialId } = report.lease;
    const run = byId.get(runId);
    if (!holdsLease(run, trialId)) continue;
    if (report.kind === 'judging') startJudging(ledger, run);
    else if (report.kind === 'end') endTrial(ledger, run, report.ending);
    else {
      ledger.amend(run, addUsage(run, usageGrowth(spent.get(trialId) ?? NO_USAGE, report.usage)));
      ledger.amendTrial(run, report.usage);
      spent.set(trialId, report.usage);
    }
  }
}

/** Starts the next queued run for each ticket that still counts, as far as slots are free. */
async function claim(ledger: Ledger, tickets: string[], leaseSeconds: number): Promise<Map<string, RunRow>> {
  const { experiment } = ledger;
  const valid = experiment.tickets.map(({ id }) => id).filter((id) => tickets.includes(id));
  experiment.tickets = experiment.tickets.filter(({ id }) => !valid.includes(id));
  const free = Math.min(valid.length, experiment.concurrency - experiment.active);
  if (free <= 0 || isHeld(experiment)) return new Map();
  const next = await ledger.loadNext(free);
  const leaseUntil = new Date(ledger.now.getTime() + leaseSeconds * 1000);
  for (const run of next) {
    ledger.move(run, 'running', { attemptsUsed: run.attemptsUsed + 1 });
    const title = `Trial ${run.trialCount + 1}`;
    ledger.addTrial(run, {
      id: newId(),
      attempt: run.attemptsUsed,
      title,
      status: 'running',
      leaseUntil,
      startedAt: ledger.now,
    });
  }
  return new Map(next.map((run, index) => [valid[index] ?? '', run]));
}

/** Applies a worker's transitions in one transaction. A claim that started a run is answered with its work. */
export async function applyTransitions(
  app: App,
  experimentId: string,
  transitions: Transition[],
): Promise<(TrialWork | undefined)[]> {
  const tickets = transitions.flatMap((one) => (one.kind === 'claim' ? [one.ticket] : []));
  const apply = async (ledger: Ledger): Promise<Map<string, TrialWork>> => {
    await applyReports(
      ledger,
      transitions.filter((one) => one.kind !== 'claim'),
    );
    const started = await claim(ledger, tickets, app.config.leaseSeconds);
    return pinnedWork(ledger, started);
  };
  // A job whose ticket was withdrawn must not look like news to a settled page.
  const done = await withLedger(app, { experimentId }, apply, { onlyIfMoved: true });
  return transitions.map((one) => {
    if (one.kind !== 'claim') return undefined;
    const work = done?.result.get(one.ticket);
    // A job that is delivered twice must not start its trial twice.
    done?.result.delete(one.ticket);
    return work;
  });
}
