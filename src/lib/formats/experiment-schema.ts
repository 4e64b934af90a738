import { z } from 'zod';
import { workspaceFile } from '../protocol/fields';
import { jsonSchemaOf, type JsonSchema } from '../protocol/json-schema';
import { experimentDocument } from '../protocol/launch';
import { TASK_FILE_SETTINGS } from './experiment-file';

/** What an editor shows for a field, wherever it has this name. */
const HINTS: Record<string, string> = {
  name: "The experiment's name.",
  question: 'What the experiment is meant to find out.',
  attempts: 'Tries for each run. A run is tried again until it passes.',
  concurrency: 'Runs at once.',
  repeats: 'Runs for each task and agent.',
  machine: "A saved machine's key.",
  timeoutSeconds: "The time limit, in place of the machine's.",
  spendCapUsd: 'Dollars after which no run starts.',
  gate: 'What `crossrun run` needs to exit with 0.',
  minPassRate: 'The share that must pass on the first attempt: 90% or 0.9.',
  tasks: 'A list of tasks and saved keys, or for the rows of a file its path or {file: …}.',
  agents: 'A list of agents and saved keys.',
  rubric: 'A list of criteria, or a saved key. Without any, a run passes when its agent exits with 0.',
  objective: "A saved objective's key, whose version the launch pins.",
  key: 'Names it in the project and in results.',
  prompt: 'What the agent is given.',
  expected: 'The right answer, for checks to use as {{expected}}. Agents never see it.',
  fields: 'Anything else about the task, for filters and as {{fields.NAME}}.',
  files: "Files and folders, by their paths from this file's folder, or {path, content}.",
  assets: 'Saved bundles of files to put in the workspace.',
  setup: 'Commands that run before the agent.',
  checks: "Criteria for this task alone, besides the rubric's.",
  verifier: 'Tests that are placed and run once the agent has gone.',
  command: 'Runs under `sh -c` in the workspace.',
  model: 'CONNECTION/MODEL.',
  cli: 'A coding CLI, which works with `model`.',
  tools: 'Without any, the model answers in one turn.',
  env: 'Environment variables.',
  secrets: 'Names of secrets to give it as environment variables.',
  equals: 'Met when the answer is this, apart from surrounding white space.',
  contains: 'Met when the answer, or `file`, holds this.',
  regex: 'Met when the answer matches this.',
  number: 'Met when the answer is this number, within `tolerance`.',
  jsonSchema: 'Met when the answer is JSON that fits this schema.',
  file: 'Met when the workspace has this file.',
  judge: 'A criterion in plain words, for `model` to judge.',
};

const localPath: JsonSchema = { type: 'string', minLength: 1 };

const taskFile: JsonSchema = {
  type: 'object',
  properties: Object.fromEntries(
    Object.entries(TASK_FILE_SETTINGS).map(([name, what]) => [
      name,
      { type: 'string', minLength: 1, description: `Give ${what}.` },
    ]),
  ),
  required: ['file'],
  additionalProperties: false,
};

function isFileList(schema: unknown): boolean {
  return schema instanceof z.ZodDefault || schema instanceof z.ZodOptional
    ? isFileList(schema.unwrap())
    : schema instanceof z.ZodArray && schema.element === workspaceFile;
}

/** Adds the hints, and the forms that `readExperimentFile` resolves before a launch sees them. */
function forFiles(source: unknown, schema: JsonSchema): void {
  if (source === workspaceFile) schema.anyOf = [localPath, ...(schema.anyOf ?? [])];
  if (!(source instanceof z.ZodObject)) return;
  const properties = schema.properties as Record<string, JsonSchema>;
  for (const [name, given] of Object.entries(properties)) {
    let field = given;
    if (isFileList(source.shape[name])) field = { anyOf: [given, localPath] };
    if (source === experimentDocument && name === 'tasks') field = { anyOf: [given, taskFile, localPath] };
    properties[name] = { description: HINTS[name], ...field };
  }
}

/** In draft 7, which every editor reads. */
export function experimentFileSchema(): JsonSchema {
  const schema = jsonSchemaOf(experimentDocument, 'input', { target: 'draft-07', adjust: forFiles });
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'Crossrun experiment',
    ...schema,
    properties: { $schema: { type: 'string' }, ...schema.properties },
  };
}
