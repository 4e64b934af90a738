import { rightOutcome, type Launches } from '../load/launches';
import type { Stack } from '../rig/stack';

const FREE_LOSSES = 3;
const OUTCOMES = ['passed', 'failed', 'errored'];
const USAGE_A_TRIAL = 20;

export interface StoredTrial {
  id: string;
  status: string;
  attempt: number;
  answer: string | null;
  error: string | null;
  tokens: number | null;
  spans: string[];
}

export interface StoredRun {
  id: string;
  experimentId: string;
  task: string;
  agent: string;
  status: string;
  refused: boolean;
  attemptsUsed: number;
  losses: number;
  tokens: number;
  /** Whether a person's act has given it attempts back, or changed how many it has. */
  wasHandled: boolean;
  attempts: number;
  trials: StoredTrial[];
}

export const storedRuns = ({ sql }: Stack) => sql<StoredRun[]>`
  select r.id, experiment_id, task, agent, r.status, refused, attempts_used, losses, e.attempts,
    coalesce(r.input_tokens, 0)::int as tokens,
    e.activity @> '[{"action": "retryErrored"}]' or e.activity @> '[{"action": "attempts"}]' as was_handled,
    (select coalesce(json_agg(json_build_object(
        'id', t.id, 'status', t.status, 'attempt', attempt, 'answer', answer, 'error', t.error, 'tokens', t.input_tokens,
        'spans', array(select name from spans where trial_id = t.id order by position)) order by number), '[]')
      from trials t where run_id = r.id) as trials
  from runs r join experiments e on e.id = experiment_id where origin = 'launched'`;

/** Whether its agent ran to its end, and was heard. */
export const isWhole = (trial: StoredTrial) => OUTCOMES.includes(trial.status) && trial.answer !== null;

function* faultsOfTrial(run: StoredRun, trial: StoredTrial) {
  const { status, answer, spans, tokens } = trial;
  if (status === 'running' || status === 'judging') yield 'never ended';
  if (new Set(spans).size < spans.length) yield `has a span twice: ${spans}`;
  if (!isWhole(trial)) return;
  const right = rightOutcome(run.task, trial.attempt);
  if (status !== right) yield `${status}, and should have ${right}: ${trial.error}`;
  const mark = answer!.trim().split(' ')[1];
  if (spans.join() !== `${mark} 0,${mark} 1`) yield `answered "${answer!.trim()}", with the spans [${spans}]`;
  // A trial that picks up an own agent's work counts only what no earlier trial has.
  if (run.agent !== 'own' && tokens !== USAGE_A_TRIAL) yield `counts ${tokens} tokens`;
}

function* faultsOfRun(run: StoredRun, { askedToCancel, cancelledRuns }: Launches) {
  const { status, trials, attemptsUsed } = run;
  for (const trial of trials)
    for (const fault of faultsOfTrial(run, trial)) yield `its trial ${trial.id} ${fault}`;
  if (run.tokens !== trials.reduce((sum, trial) => sum + (trial.tokens ?? 0), 0))
    yield 'its tokens are not its trials’';
  if (run.tokens < USAGE_A_TRIAL * trials.filter(isWhole).length) yield 'some of its tokens are missing';
  if (cancelledRuns.has(run.id) && status !== 'cancelled') yield 'its cancel was acknowledged';
  if (status === 'cancelled') {
    if (!askedToCancel.has(run.id) && !askedToCancel.has(run.experimentId)) yield 'nobody cancelled it';
    return;
  }
  if (run.refused) return;
  const counted = trials.filter((trial) => OUTCOMES.includes(trial.status));
  if (status !== counted.at(-1)?.status) yield 'that is not how its last trial ended';
  if (counted.slice(0, -1).some((trial) => trial.status === 'passed'))
    yield 'it was tried again after it passed';
  if (run.wasHandled) return;
  const charged = counted.filter((trial) => !isWhole(trial));
  if (charged.length > Math.max(0, run.losses - FREE_LOSSES))
    yield `a fault cost it an attempt: ${charged[0]!.error}`;
  if (attemptsUsed !== counted.length || attemptsUsed > run.attempts)
    yield `it counts ${attemptsUsed} attempts`;
  if (status !== 'passed' && attemptsUsed < run.attempts) yield 'it had an attempt left';
}

/** Every acknowledged launch has its runs, and each ended as its agent's plan says. */
export function checkRuns(runs: StoredRun[], launches: Launches) {
  const violations = runs.flatMap((run) =>
    [...faultsOfRun(run, launches)].map(
      (fault) => `Run ${run.id} (${run.agent}) is ${run.status}, but ${fault}`,
    ),
  );
  for (const id of new Set([...launches.totals.keys(), ...runs.map((run) => run.experimentId)])) {
    const stored = runs.filter((run) => run.experimentId === id).length;
    const launched = launches.deleted.has(id) ? 0 : (launches.totals.get(id) ?? 0);
    if (stored !== launched) violations.push(`Experiment ${id} has ${stored} runs, not ${launched}`);
  }
  return violations;
}
