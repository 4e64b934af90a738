import type { Command } from 'commander';
import { formatCount } from '$lib/domain/format';
import { changeName, describePins, describeShape, REVISION_STATES } from '$lib/domain/revisions';
import { clip, plural } from '$lib/domain/text';
import type { PolicyDecision } from '$lib/protocol/policy';
import type { Revision, RevisionSummary } from '$lib/protocol/revisions';
import {
  answer,
  answerList,
  clockTime,
  listCommand,
  numeric,
  subcommand,
  type JsonOption,
  type ListOptions,
} from './answer';
import { armLines } from './arms';
import { EXIT } from './failure';
import { rate } from './results';
import { oneLine, table, type Column } from './table';

export interface RevisionOption extends JsonOption {
  revision?: number;
}

export function withRevision(command: Command, otherwise = 'the current one'): Command {
  return command.option('--revision <number>', `${otherwise} unless given`, numeric);
}

export function factLines(facts: { label: string; text: string }[]): string {
  const width = Math.max(...facts.map(({ label }) => label.length));
  return facts.map(({ label, text }) => `${label.padEnd(width)}   ${oneLine(text)}`).join('\n');
}

const COLUMNS: Column<RevisionSummary>[] = [
  { title: 'Revision', cell: ({ number }) => String(number), number: true },
  { title: 'State', cell: ({ state }) => REVISION_STATES[state].toLowerCase() },
  { title: 'Pins', cell: describeShape },
  { title: 'Pass rate', cell: ({ totals }) => rate(totals.passRate), number: true },
  { title: 'Saved', cell: ({ createdAt, createdBy }) => `${clockTime(createdAt)} by ${createdBy}` },
];

function changeLines({ number, against, changes, totalChanges }: Revision): string {
  if (changes.length === 0) return `Revisions ${against} and ${number} pin the same.`;
  const rows = changes.flatMap((change) =>
    change.fields.length === 0
      ? { name: changeName(change), before: '', after: change.kind as string | null }
      : change.fields.map((field) => ({ ...field, name: `${changeName(change)}: ${field.name}` })),
  );
  const cell = (text: string | null): string => clip(text ?? 'none', 60);
  const more = totalChanges - changes.length;
  return (
    table<{ name: string; before: string | null; after: string | null }>(
      [
        { title: 'Changed', cell: ({ name }) => name },
        { title: `Revision ${against}`, cell: ({ before }) => cell(before) },
        { title: `Revision ${number}`, cell: ({ after }) => cell(after) },
      ],
      rows,
    ) + (more > 0 ? `\nAnd ${formatCount(more)} more.` : '')
  );
}

function decisionLines(when: string, decision: PolicyDecision | null): string {
  const refusals = decision?.violations.map(({ message }) => `  ${oneLine(message)}`) ?? [];
  return [`Policy ${when}: ${refusals.length > 0 ? 'not allowed' : 'allowed'}.`, ...refusals].join('\n');
}

function shown(revision: Revision): string {
  const { saved, today } = revision.policy;
  return [
    `Revision ${revision.number}: ${REVISION_STATES[revision.state].toLowerCase()}.`,
    factLines(describePins(revision)),
    ...(revision.against ? [changeLines(revision)] : []),
    ...(today.policy.version > 0
      ? [`${decisionLines('when it was saved', saved)}\n${decisionLines('today', today)}`]
      : []),
  ].join('\n\n');
}

export function addRevisionCommands(group: Command): void {
  withRevision(
    subcommand(group, 'start <experiment>', 'start a saved revision; exit with 2 if every arm is refused'),
    'the latest',
  ).action((id: string, { json, revision }: RevisionOption) =>
    answer(
      { json },
      async (api) => {
        const experiment = await api('POST /experiments/:id/start', { id, revision });
        if (experiment.refused === experiment.total) process.exitCode = EXIT.refused;
        return experiment;
      },
      (one) =>
        [
          `Revision ${one.revision} has ${plural(one.total, 'run')}, and is ${one.status}.`,
          ...armLines(one),
        ].join('\n'),
    ),
  );

  listCommand(group, 'list its revisions, newest first', 'revisions <experiment>').action(
    (id: string, options: ListOptions) =>
      answerList(
        options,
        (api, paging) => api('GET /experiments/:id/revisions', { id, ...paging }),
        COLUMNS,
        'No revisions: its runs report themselves.',
      ),
  );

  subcommand(
    group,
    'revision <experiment> <number>',
    'print what a revision pins, what changed, and what policy says',
  )
    .option('--against <number>', 'the one before unless given', numeric)
    .action((id: string, revision: string, { json, against }: JsonOption & { against?: number }) =>
      answer(
        { json },
        (api) => api('GET /experiments/:id/revisions/:revision', { id, revision, against }),
        shown,
      ),
    );
}
