import type { TrialEnding, TrialWork } from '$lib/protocol/trial-work';
import type { TrialJob } from '$lib/server/experiments/tickets';
import type { App } from '$lib/server/platform/app';
import { batches } from '$lib/server/platform/batches';
import { applyTransitions, type Transition } from '$lib/server/runs/transitions';
import { trialSecrets } from '$lib/server/secrets/for-trials';
import type { HeldTrials, Stop } from './held-trials';
import type { Machines } from './machines';
import { persist } from './persist';
import { Reporter } from './reporter';
import { executeTrial } from './trial';
import type { TrialPorts } from './trial-context';

const STOPPED: Record<Stop, TrialEnding | undefined> = {
  revoked: undefined,
  silent: { kind: 'lost', error: 'Its worker could not reach the database.' },
  full: { kind: 'lost', error: 'Its worker’s disk was full.' },
  shutdown: { kind: 'handedBack', error: 'Its worker was stopped.' },
};

function withSecrets(work: TrialWork, secrets: Record<string, string>): TrialWork {
  const { subject } = work;
  return 'env' in subject ? { ...work, subject: { ...subject, env: { ...subject.env, ...secrets } } } : work;
}

function withheldEnding(names: string[]): TrialEnding {
  const error = `The agent is no longer allowed the secret ${names.join(' or ')}. An admin can allow it under Settings, Secrets.`;
  return {
    kind: 'errored',
    error,
    answer: null,
    stderr: null,
    exitCode: null,
    durationMs: null,
    warnings: [],
  };
}

/** Handles one job: claims a run with its ticket, carries out the trial under a lease, and reports the ending. */
export function createProcessor(
  app: App,
  machines: Machines,
  held: HeldTrials,
): (job: TrialJob) => Promise<void> {
  const send = batches((experimentId, transitions: Transition[]) =>
    applyTransitions(app, experimentId, transitions),
  );

  const secretsOf = trialSecrets(app);

  async function carryOut(work: TrialWork, signal: AbortSignal): Promise<void> {
    const { projectId, experimentId, runId, trialId } = work;
    const { masker, env, withheld } = await persist(app, () => secretsOf(work), signal);
    const reporter = new Reporter(
      app,
      { projectId, experimentId, runId, trialId },
      masker,
      signal,
      (report) => send(experimentId, report),
    );
    if (withheld.length > 0) return reporter.end(withheldEnding(withheld));
    const ports: TrialPorts = {
      app,
      machines,
      masker,
      report: (events) => reporter.events(events),
      judging: () => reporter.judging(),
    };
    const ending = await executeTrial(withSecrets(work, env), ports, signal)
      .finally(() => {
        held.stopIfDiskIsFull();
        signal.throwIfAborted();
      })
      .catch((error: unknown): TrialEnding | undefined => {
        if (signal.aborted) return STOPPED[signal.reason as Stop];
        reporter.logError(error);
        return { kind: 'lost', error: 'Its worker met an unexpected error. The worker log has the details.' };
      });
    await reporter.compact();
    if (ending) await reporter.end(ending);
  }

  return async ({ experimentId, ticket }) => {
    // The ticket stays listed, and is offered again.
    if (!held.canTakeMore()) return;
    const work = await send(experimentId, { kind: 'claim', ticket });
    if (work) await held.hold(work.trialId, (signal) => carryOut(work, signal));
  };
}
