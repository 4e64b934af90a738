import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { formatShare } from '$lib/domain/format';
import { Refusal } from '$lib/domain/refusal';
import { plural } from '$lib/domain/text';
import type { Evaluation } from '$lib/protocol/evaluations';
import type { Client } from '$lib/sdk/client';
import { findConnection } from '$lib/sdk/connection';
import { answer, type JsonOption } from './answer';
import { EXIT } from './failure';
import { findExperiment } from './named-experiment';
import { Progress } from './progress';
import { evaluationText } from './study-text';

export interface ObjectiveOptions extends JsonOption {
  objective?: string;
  objectiveVersion?: number;
}

export interface EvaluateOptions extends ObjectiveOptions {
  rubric?: string;
  agent?: string[];
  final?: boolean;
  predict?: string;
  against?: string;
  simulated?: boolean;
  revision?: number;
}

async function start(
  api: Client,
  experiment: string | undefined,
  options: EvaluateOptions,
): Promise<Evaluation> {
  const { objective, objectiveVersion, rubric, predict, against, revision } = options;
  if (predict && objective && !experiment) {
    const body = await readFile(predict).catch((error: Error) => {
      throw new Refusal('invalid', `The prediction cannot be read: ${error.message}`);
    });
    const file = { name: basename(predict), hash: (await api('POST /files', { body })).hash };
    return api('POST /evaluations', { mode: 'prospective', objective, objectiveVersion, file });
  }
  if (predict || !experiment)
    throw new Refusal(
      'invalid',
      "Give an experiment's id or name, or else --predict FILE with --objective KEY.",
    );
  const { id: experimentId } = await findExperiment(api, experiment);
  if (options.simulated) {
    if (!objective) throw new Refusal('invalid', 'A prediction needs --objective KEY.');
    const simulated = { experimentId, revision };
    return api('POST /evaluations', { mode: 'prospective', objective, objectiveVersion, simulated });
  }
  const runs = {
    experimentId,
    revision,
    agents: options.agent,
    basis: options.final ? 'final' : 'first',
  } as const;
  return against
    ? api('POST /evaluations', { mode: 'actualVersusPredicted', ...runs, predictionId: against })
    : api('POST /evaluations', { mode: 'retrospective', ...runs, objective, objectiveVersion, rubric });
}

async function graded(started: Evaluation): Promise<Evaluation> {
  if (started.status !== 'grading') return started;
  process.stderr.write(`Grading ${plural(started.grading.total, 'run')} as the evaluation ${started.id}.\n`);
  const { followEvaluation } = await import('$lib/sdk/follow');
  const progress = new Progress(process.stderr);
  return followEvaluation(findConnection(), started, {
    onChange: ({ grading: { done, total } }) =>
      progress.count(done, total, `${formatShare(done, total)} graded`),
    onConnection: (connected) => progress.sayConnection(connected),
  }).finally(() => progress.end());
}

export function evaluate(experiment: string | undefined, options: EvaluateOptions): Promise<void> {
  async function call(api: Client): Promise<Evaluation> {
    const evaluation = await graded(await start(api, experiment, options));
    if (evaluation.gateMet === false || evaluation.status === 'cancelled') process.exitCode = EXIT.notMet;
    return evaluation;
  }
  return answer(options, call, evaluationText);
}
