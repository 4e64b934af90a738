import type { Command } from 'commander';
import { collectionOf, shelfOf, type Shelf } from '$lib/domain/definitions';
import { isRefusal, Refusal } from '$lib/domain/refusal';
import { clip, plural } from '$lib/domain/text';
import type { TryResult } from '$lib/protocol/criterion-tries';
import type { DefinitionSummary, DefinitionVersion } from '$lib/protocol/definitions';
import type { Client } from '$lib/sdk/client';
import {
  answer,
  answerList,
  clockTime,
  collect,
  listCommand,
  subcommand,
  type JsonOption,
  type ListOptions,
} from './answer';
import { byKey, label, saveFile, type Labels } from './definitions';
import type { AssetOptions, ImportOptions } from './library-import';
import type { Column } from './table';

const uploads = (): Promise<typeof import('./library-import')> => import('./library-import');

const DEFINITIONS: Column<DefinitionSummary>[] = [
  { title: 'Key', cell: ({ key }) => key },
  { title: 'Version', cell: ({ version }) => String(version), number: true },
  { title: 'Tags', cell: ({ tags }) => clip(tags.join(', '), 40) },
  { title: 'Content', cell: ({ preview }) => clip(preview, 60) },
];

const VERSIONS: Column<DefinitionVersion>[] = [
  { title: 'Version', cell: ({ version }) => String(version), number: true },
  { title: 'Saved', cell: ({ createdAt }) => clockTime(createdAt) },
  { title: 'By', cell: ({ createdBy }) => createdBy },
];

/** Postgres orders a definition's parts by the length of their names, which buries its prompt or command. */
function plainFirst(content: object): object {
  const isNested = ([, value]: [string, unknown]): number => Number(typeof value === 'object');
  return Object.fromEntries(Object.entries(content).sort((a, b) => isNested(a) - isNested(b)));
}

/** The CLI prints runs' ids and never a trial's, so a run stands for its last trial. */
async function trialOf(api: Client, id: string): Promise<string> {
  const trials = await api('GET /runs/:id/trials', { id }).catch((error: unknown) => {
    if (!isRefusal(error) || error.code !== 'not_found') throw error;
  });
  return trials?.items.at(-1)?.id ?? id;
}

function addReading(group: Command, shelf: Shelf): void {
  const { kind, noun, variants } = shelfOf(shelf);
  const collection = collectionOf(kind);

  listCommand(group, `list ${noun}s, or those that hold these words`, 'list [words...]')
    .option('--tag <tag>', 'only those with this tag; may be repeated', collect)
    .option('--archived', 'the archived ones')
    .action(
      (
        words: string[],
        { tag, archived, ...options }: ListOptions & { tag?: string[]; archived?: boolean },
      ) =>
        answerList(
          options,
          (api, paging) =>
            api(`GET /${collection}`, { ...paging, q: words.join(' '), tag, archived, kind: variants }),
          DEFINITIONS,
          `No ${noun}s found.`,
        ),
    );

  subcommand(group, 'show <key>', `print one ${noun} as YAML that \`save\` reads`)
    .option('--at <version>', 'an earlier version')
    .action(async (key: string, { json, at }: JsonOption & { at?: string }) => {
      const { stringify } = await import('yaml');
      await answer(
        { json },
        async (api) => api(`GET /${collection}/:id`, { id: (await byKey(api, kind, key)).id, version: at }),
        ({ version, latestVersion, createdBy, archived, tags, content }) =>
          `# Version ${version} of ${latestVersion}, by ${createdBy}${archived ? ', archived' : ''}\n` +
          stringify({ key, ...plainFirst({ tags, ...content }) }, { lineWidth: 0 }).replace(/\n$/, ''),
      );
    });

  listCommand(group, `list one ${noun}'s versions`, 'versions <key>').action(
    (key: string, options: ListOptions) =>
      answerList(
        options,
        async (api, paging) =>
          api(`GET /${collection}/:id/versions`, { ...paging, id: (await byKey(api, kind, key)).id }),
        VERSIONS,
        'No more versions.',
      ),
  );
}

function addDefinitionCommands(group: Command, shelf: Shelf): void {
  const { kind, noun, collection } = shelfOf(shelf);
  const change = (verb: string, keys: string[], { json, ...labels }: JsonOption & Labels): Promise<void> =>
    answer({ json }, (api) => label(api, kind, keys, labels), `${verb} ${plural(keys.length, noun)}.`);

  addReading(group, shelf);

  subcommand(group, 'save <file>', `save one ${noun} from YAML or JSON; a known key gets its next version`)
    .option('--key <key>', "instead of the file's own `key`, or its name")
    .action((path: string, options: JsonOption & { key?: string }) =>
      answer(
        options,
        (api) => saveFile(api, kind, path, options.key),
        ({ key, version, archived }) =>
          `Saved ${key}, version ${version}.${archived ? ' It is archived.' : ''}`,
      ),
    );

  subcommand(group, 'tag <keys...>', 'add or remove tags')
    .option('--add <tag>', 'may be repeated', collect)
    .option('--remove <tag>', 'may be repeated', collect)
    .action((keys: string[], options: JsonOption & Labels) => {
      if (!options.add && !options.remove) throw new Refusal('invalid', 'Give --add TAG or --remove TAG.');
      return change('Tagged', keys, options);
    });

  subcommand(group, 'archive <keys...>', `keep ${collection} out of lists and launches`).action(
    (keys: string[], { json }: JsonOption) => change('Archived', keys, { json, archived: true }),
  );

  subcommand(group, 'restore <keys...>', 'undo archive').action((keys: string[], { json }: JsonOption) =>
    change('Restored', keys, { json, archived: false }),
  );
}

function tried({ results, warnings }: TryResult): string {
  const lines = results.map(({ key, verdict, error }) =>
    verdict
      ? `${key}: ${verdict.met ? 'met' : 'not met'}. ${verdict.evidence}`
      : `${key}: no verdict. ${error}`,
  );
  return [...lines, ...warnings].join('\n');
}

export const addAgentCommands = (group: Command): void => addDefinitionCommands(group, 'agent');
export const addObjectiveCommands = (group: Command): void => addDefinitionCommands(group, 'objective');
export const addMachineCommands = (group: Command): void => addDefinitionCommands(group, 'machine');

function addUpdating(group: Command, usage: string, description: string): void {
  subcommand(group, usage, description).action((key: string, options: JsonOption) =>
    answer(
      options,
      async (api) => api('POST /agents/:id/parts/update', { id: (await byKey(api, 'subject', key)).id }),
      ({ version }) => `${key} is up to date, at version ${version}.`,
    ),
  );
}

export function addWorkflowCommands(group: Command): void {
  addDefinitionCommands(group, 'workflow');
  addUpdating(group, 'update <key>', "save a chain's next version, with the latest of its links");
}

export function addSimulationCommands(group: Command): void {
  addDefinitionCommands(group, 'simulation');
  addUpdating(group, 'reseal <key>', "save a simulation's next version, with its inputs as they are now");
}

export function addTaskCommands(group: Command): void {
  addDefinitionCommands(group, 'task');
  subcommand(group, 'import <path>', 'import a CSV, TSV, xlsx, JSON, JSONL or YAML file, or Harbor tasks')
    .option('--key <column>', 'the column of keys; "" numbers the rows')
    .option('--prompt <column>', 'the column of prompts')
    .option('--expected <column>', 'the column of expected answers; "" for none')
    .option('--tags <column>', 'the column of tags; "" for none')
    .option('--template <text>', 'make the prompt from columns: "Translate {{body}} to {{language}}"')
    .option('--sheet <name>', "which of a workbook's sheets to read")
    .option('--key-prefix <text>', 'put this before each key')
    .option('--tag <tag>', 'tag every task; may be repeated', collect)
    .option('--judge-model <model>', "CONNECTION/MODEL, for promptfoo's llm-rubric assertions")
    .option('--skip-unsupported', 'leave out assertions and Harbor tasks that Crossrun cannot run')
    .option('--preview', 'show how the first tasks are read, and save nothing')
    .action(async (path: string, options: ImportOptions) => (await uploads()).importFile(path, options));
}

export function addRubricCommands(group: Command): void {
  addDefinitionCommands(group, 'rubric');
  subcommand(
    group,
    'try <rubric> <id>',
    "judge a trial, or a run's last, by a saved rubric, changing nothing",
  ).action((key: string, id: string, options: JsonOption) =>
    answer(
      options,
      async (api) => {
        const { content } = await api('GET /rubrics/:id', { id: (await byKey(api, 'rubric', key)).id });
        return api('POST /criterion-tries', { trialId: await trialOf(api, id), criteria: content.criteria });
      },
      tried,
    ),
  );
}

export function addAssetCommands(group: Command): void {
  addDefinitionCommands(group, 'asset');
  subcommand(group, 'upload <key> <path>', 'save a folder, an archive or a file as an asset')
    .option('--description <text>', 'what it holds')
    .action(async (key: string, path: string, options: AssetOptions) =>
      (await uploads()).uploadAsset(key, path, options),
    );
}
