import { Argument, Option, type Command } from 'commander';
import { collectionOf } from '$lib/domain/definitions';
import { UNKNOWN } from '$lib/domain/format';
import { formatValue, MODES } from '$lib/domain/studies/measures';
import type { Comparison } from '$lib/protocol/comparisons';
import type { EvaluationSummary, Evidence } from '$lib/protocol/evaluations';
import {
  answer,
  answerList,
  clockTime,
  collect,
  listCommand,
  numeric,
  subcommand,
  withJson,
  type JsonOption,
  type ListOptions,
} from './answer';
import { byKey } from './definitions';
import { evaluate, type ObjectiveOptions } from './evaluate';
import { comparisonText, evaluationText, gateText, historyText, pinText } from './study-text';
import type { Column } from './table';

const EVALUATIONS: Column<EvaluationSummary>[] = [
  { title: 'Id', cell: ({ id }) => id },
  { title: 'Mode', cell: ({ mode }) => MODES[mode] },
  { title: 'Objective', cell: ({ objective }) => pinText(objective) },
  { title: 'Experiment', cell: ({ experiment }) => experiment?.name ?? UNKNOWN },
  { title: 'Revision', cell: ({ revision }) => String(revision ?? UNKNOWN), number: true },
  { title: 'Gate', cell: ({ status, gateMet }) => (status === 'complete' ? gateText(gateMet) : status) },
  { title: 'Made', cell: ({ createdAt }) => clockTime(createdAt) },
];

const EVIDENCE: Column<Evidence>[] = [
  { title: 'Agent', cell: ({ agent }) => agent },
  { title: 'Task', cell: ({ task }) => task ?? UNKNOWN },
  { title: 'Trial', cell: ({ trialId }) => trialId ?? UNKNOWN },
  { title: 'Original', cell: ({ original }) => original?.status ?? UNKNOWN },
  { title: 'Graded', cell: ({ graded }) => graded?.status ?? UNKNOWN },
  {
    title: 'Values',
    cell: ({ scores }) => scores.map(({ key, value }) => `${key} ${formatValue(key, value)}`).join(', '),
  },
];

const COMPARISONS: Column<Comparison>[] = [
  { title: 'Id', cell: ({ id }) => id },
  { title: 'Name', cell: ({ name }) => name },
  { title: 'Objective', cell: ({ objective }) => pinText(objective) },
  {
    title: 'First',
    cell: ({ candidates }) => candidates.flatMap(({ rank, name }) => (rank === 1 ? name : [])).join(', '),
  },
];

function underObjective(command: Command): Command {
  return command
    .option('--objective <key>', 'the objective, at its latest version')
    .option('--objective-version <number>', 'an earlier version of it', numeric);
}

export function addEvaluateCommand(command: Command): void {
  const predict = new Option('--predict <file>', 'seal the prediction in a CSV, TSV or xlsx file');
  const against = new Option('--against <prediction>', 'check this earlier prediction against the runs');
  const simulated = new Option(
    '--simulated',
    "seal the output of the experiment's simulations as a prediction",
  );
  underObjective(withJson(command))
    .argument('[experiment]', "a complete experiment's id or name")
    .option('--revision <number>', 'an earlier revision of it', numeric)
    .option('--rubric <key>', 'grade the runs again under this rubric, leaving their own verdicts alone')
    .option('--agent <key>', 'only this agent; may be repeated', collect)
    .option('--final', "score each run's final attempt, not its first")
    .addOption(predict.conflicts(['rubric', 'against', 'agent', 'final', 'revision']))
    .addOption(simulated.conflicts(['predict', 'rubric', 'against', 'agent', 'final']))
    .addOption(against.conflicts(['rubric', 'objective', 'objectiveVersion']))
    .action(evaluate);
}

export function addEvaluationCommands(group: Command): void {
  listCommand(group, 'list evaluations, newest first').action((options: ListOptions) =>
    answerList(
      options,
      (api, paging) => api('GET /evaluations', paging),
      EVALUATIONS,
      'No evaluations. `crossrun evaluate EXPERIMENT --objective KEY` makes one.',
    ),
  );
  subcommand(group, 'show <id>', 'print its scores and gate').action((id: string, options: JsonOption) =>
    answer(options, (api) => api('GET /evaluations/:id', { id }), evaluationText),
  );
  listCommand(group, 'list what it read', 'evidence <id>').action((id: string, options: ListOptions) =>
    answerList(
      options,
      (api, paging) => api('GET /evaluations/:id/evidence', { id, ...paging }),
      EVIDENCE,
      'Nothing more.',
    ),
  );
  subcommand(group, 'cancel <id>', 'stop grading').action((id: string, options: JsonOption) =>
    answer(options, (api) => api('POST /evaluations/:id/cancel', { id }), evaluationText),
  );
}

export function addComparisonCommands(group: Command): void {
  underObjective(
    subcommand(group, 'create <candidates...>', 'rank candidates: EVALUATION or EVALUATION:AGENT'),
  )
    .option('--name <name>', 'what to call it')
    .action((given: string[], { json, ...choice }: ObjectiveOptions & { name?: string }) => {
      const candidates = given.map((text) => {
        const [evaluationId = '', ...agent] = text.split(':');
        return { evaluationId, agent: agent.join(':') || undefined };
      });
      return answer({ json }, (api) => api('POST /comparisons', { ...choice, candidates }), comparisonText);
    });
  listCommand(group, 'list comparisons, newest first').action((options: ListOptions) =>
    answerList(
      options,
      (api, paging) => api('GET /comparisons', paging),
      COMPARISONS,
      'No comparisons. `crossrun comparisons create EVALUATION` makes one.',
    ),
  );
  subcommand(group, 'show <id>', 'print its ranking, with the reasons').action(
    (id: string, options: JsonOption) =>
      answer(options, (api) => api('GET /comparisons/:id', { id }), comparisonText),
  );
  subcommand(group, 'delete <id>', 'delete a comparison').action((id: string, options: JsonOption) =>
    answer(options, (api) => api('DELETE /comparisons/:id', { id }), 'Deleted.'),
  );
}

export function addHistoryCommand(command: Command): void {
  withJson(command)
    .addArgument(new Argument('<kind>').choices(['task', 'agent', 'workflow', 'simulation']))
    .argument('<key>')
    .action((noun: string, key: string, options: JsonOption) => {
      const kind = noun === 'task' ? noun : 'subject';
      return answer(
        options,
        async (api) =>
          api(`GET /${collectionOf(kind)}/:id/history`, { id: (await byKey(api, kind, key)).id }),
        historyText,
      );
    });
}
