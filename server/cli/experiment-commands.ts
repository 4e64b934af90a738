import { Option, type Command } from 'commander';
import { formatMoney, formatShare } from '$lib/domain/format';
import { gateResults } from '$lib/domain/gate';
import type { ExperimentStatus } from '$lib/domain/status';
import { settledCount } from '$lib/domain/tally';
import { plural } from '$lib/domain/text';

import type { Experiment } from '$lib/protocol/experiments';
import {
  answer,
  clockTime,
  listCommand,
  answerList,
  connect,
  numeric,
  subcommand,
  type JsonOption,
  type ListOptions,
} from './answer';
import { addArmCommands, armLines } from './arms';
import { takeExperimentNames } from './named-experiment';
import { describe } from './progress';
import { capLine, gateLine, rate, resultTable } from './results';
import { addRevisionCommands, withRevision, type RevisionOption } from './revision-commands';
import { save } from './save';
import { oneLine, type Column } from './table';

interface Settings extends JsonOption {
  attempts?: number;
  concurrency?: number;
  spendCap?: number | false;
}

interface ExportOptions extends RevisionOption {
  format?: 'csv' | 'jsonl';
  output?: string;
}

const COLUMNS: Column<Experiment>[] = [
  { title: 'Id', cell: ({ id }) => id },
  { title: 'Name', cell: ({ name }) => name },
  {
    title: 'Status',
    cell: ({ status, saved, paused, capped }) =>
      saved ? 'saved' : paused ? 'paused' : capped ? 'capped' : status,
  },
  { title: 'Settled', cell: (one) => formatShare(settledCount(one), one.total), number: true },
  { title: 'Pass rate', cell: ({ passRate }) => rate(passRate), number: true },
  { title: 'Spend', cell: ({ costUsd }) => formatMoney(costUsd), number: true },
  { title: 'Launched', cell: ({ createdAt }) => clockTime(createdAt) },
];

const ACTS = {
  cancel: 'cancel every live run',
  pause: 'start no more runs for now',
  resume: 'resume a paused experiment',
  'retry-errored': 'queue the errored runs again',
} as const;

function headline(experiment: Experiment): string {
  const { name, revision, latestRevision, saved, status } = experiment;
  const title = oneLine(name) + (latestRevision > 1 ? `, revision ${revision},` : '');
  return saved ? `${title} is saved, and not started.` : `${title} is ${status}: ${describe(experiment)}.`;
}

function settings({ attempts, concurrency, spendCapUsd }: Experiment): string {
  const cap = spendCapUsd === null ? 'no spend cap' : `a spend cap of ${formatMoney(spendCapUsd)}`;
  return `${plural(attempts, 'attempt')} each, ${concurrency} at once, ${cap}.`;
}

function shown(experiment: Experiment): string {
  if (experiment.saved) return headline(experiment);
  return [
    headline(experiment),
    armLines(experiment).join('\n'),
    ...(experiment.arms.length > 0 ? [resultTable(experiment)] : []),
    ...(experiment.status === 'complete' ? gateResults(experiment).map(gateLine) : []),
    ...(experiment.capped ? [capLine(experiment)] : []),
  ]
    .filter(Boolean)
    .join('\n\n');
}

async function exportRuns(id: string, { json, output, format, revision }: ExportOptions): Promise<void> {
  format ??= json || /\.(jsonl|ndjson)$/i.test(output ?? '') ? 'jsonl' : 'csv';
  await save(await connect()('GET /experiments/:id/export', { id, revision, format }), output);
}

export function addExperimentCommands(group: Command): void {
  takeExperimentNames(group);
  listCommand(group, 'list experiments, newest first')
    .option('--search <text>', 'part of the name or question')
    .option('--status <status>', 'queued, running or complete')
    .action(({ search, status, ...options }: ListOptions & { search?: string; status?: ExperimentStatus }) =>
      answerList(
        options,
        (api, paging) => api('GET /experiments', { ...paging, status, q: search }),
        COLUMNS,
        'No experiments. `crossrun run FILE` launches one.',
      ),
    );

  withRevision(subcommand(group, 'show <experiment>', "print an experiment's results")).action(
    (id: string, { json, revision }: RevisionOption) =>
      answer({ json }, (api) => api('GET /experiments/:id', { id, revision }), shown),
  );

  withRevision(subcommand(group, 'document <experiment>', 'print the YAML that launches it again')).action(
    async (id: string, { revision, ...options }: RevisionOption) => {
      const { yamlFileOf } = await import('$lib/domain/launch-yaml');
      await answer(
        options,
        (api) => api('GET /experiments/:id/document', { id, revision }),
        (document) => yamlFileOf(document).text.trimEnd(),
      );
    },
  );

  subcommand(group, 'set <experiment>', 'change live settings')
    .option('--attempts <count>', 'attempts for each run', numeric)
    .option('--concurrency <count>', 'runs at once', numeric)
    .option('--spend-cap <dollars>', 'start no more runs once this much is spent', numeric)
    .option('--no-spend-cap', 'remove the spend cap')
    .action((id: string, { json, attempts, concurrency, spendCap }: Settings) =>
      answer(
        { json },
        (api) =>
          api('PATCH /experiments/:id', {
            id,
            attempts,
            concurrency,
            spendCapUsd: spendCap === false ? null : spendCap,
          }),
        settings,
      ),
    );

  for (const act of Object.keys(ACTS) as (keyof typeof ACTS)[]) {
    subcommand(group, `${act} <experiment>`, ACTS[act]).action((id: string, options: JsonOption) =>
      answer(options, (api) => api(`POST /experiments/:id/${act}`, { id }), headline),
    );
  }

  addRevisionCommands(group);
  addArmCommands(group);

  withRevision(group.command('export <experiment>'))
    .description('write its runs, one a row')
    .option('-o, --output <file>', 'write to a file, whose extension picks the format')
    .addOption(new Option('--format <format>', 'csv unless told otherwise').choices(['csv', 'jsonl']))
    .option('--json', 'the same as --format jsonl')
    .action(exportRuns);

  // Not by name, which several may share.
  subcommand(group, 'delete <id>', 'delete an experiment with its runs').action(
    (id: string, options: JsonOption) =>
      answer(options, (api) => api('DELETE /experiments/:id', { id }), 'Deleted.'),
  );
}
