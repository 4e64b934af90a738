import { z } from 'zod';
import { SECRETS_PER_PROJECT } from '../domain/secrets';
import { CLIS, MOST_LINKS, MOST_SEED, subjectKind, TOOLS, type SubjectKind } from '../domain/catalog';
import {
  command,
  contentHash,
  environment,
  key,
  variableName,
  workspaceFiles,
  workspacePath,
} from './fields';
import { connectionKey, modelReference } from './models';

const WHOLE = 'Give a whole number, from 0.';
/** A file's `version: 2` is read as text, which a service's version must stay. */
const wholeNumber = z.union(
  [z.int(WHOLE).min(0, WHOLE), z.string().regex(/^\d+$/, WHOLE).transform(Number)],
  WHOLE,
);

const agentSettings = {
  command: command.optional(),
  model: modelReference.optional(),
  /** A coding CLI, which works with `model`. */
  cli: z.enum(CLIS).optional(),
  /** More arguments for the CLI. */
  args: z.array(z.string().max(10_000)).max(100).optional(),
  system: z.string().max(100_000).optional(),
  /** Without any, the model answers the prompt in one turn. */
  tools: z.array(z.enum(TOOLS)).max(TOOLS.length).optional(),
  maxSteps: z.int().min(1).max(1000).optional(),
  temperature: z.number().min(0).max(2).optional(),
  maxOutputTokens: z.int().min(1).max(10_000_000).optional(),
};

const surroundings = {
  files: workspaceFiles,
  env: environment.default({}),
  secrets: z.array(variableName).max(SECRETS_PER_PROJECT).default([]),
};

const AROUND = ['files', 'env', 'secrets'];

const SETTINGS: Record<SubjectKind, { name: string; takes: string[] }> = {
  command: { name: 'a command agent', takes: ['command', ...AROUND] },
  model: {
    name: 'a model agent',
    takes: ['model', 'system', 'tools', 'maxSteps', 'temperature', 'maxOutputTokens', ...AROUND],
  },
  cli: { name: 'a coding CLI', takes: ['cli', 'model', 'args', ...AROUND] },
  own: { name: 'an own agent', takes: ['own', ...AROUND] },
  chain: { name: 'a chain, only of its links', takes: ['chain', ...AROUND] },
  service: { name: 'a service’s workflow', takes: ['service'] },
  simulation: { name: 'a simulation', takes: ['command', 'seed', 'inputs', 'predicts', ...AROUND] },
};

function checkSettings(given: Parameters<typeof subjectKind>[0], context: z.RefinementCtx): void {
  const refuse = (setting: string, message: string): void =>
    context.addIssue({ code: 'custom', path: [setting], message });
  const kind = subjectKind(given);
  if (kind === 'command' && given.command === undefined) {
    return refuse('command', 'Required, unless the agent has a `model`.');
  }
  if (kind === 'cli' && given.model === undefined) refuse('model', 'A coding CLI needs a model.');
  if (kind === 'simulation' && given.command === undefined)
    refuse('command', 'A simulation needs a command.');
  if (kind === 'simulation' && given.seed === undefined) refuse('seed', 'A simulation needs a seed.');
  const { name, takes } = SETTINGS[kind];
  for (const [setting, value] of Object.entries(given)) {
    const isEmpty = value === undefined || (AROUND.includes(setting) && Object.keys(value).length === 0);
    if (!isEmpty && !['key', 'prompt', ...takes].includes(setting))
      refuse(setting, `This is not a setting of ${name}.`);
  }
}

const agentContent = z.strictObject({ ...agentSettings, ...surroundings });
export type AgentContent = z.output<typeof agentContent>;

/** What a link is told, with {{prompt}} for the task's and {{answer}} for that of the link before. */
const linkPrompt = z.string().min(1).max(100_000).optional();

const savedLink = z.strictObject({
  key,
  prompt: linkPrompt,
  /** The agent's latest version, filled in on saving and at launch. */
  pinned: z.object({ version: wholeNumber, content: agentContent }).optional(),
});
export type SavedLink = z.output<typeof savedLink>;

const link = z.union(
  [
    key.transform((text): SavedLink => ({ key: text })),
    savedLink,
    agentContent.extend({ key, prompt: linkPrompt }).superRefine(checkSettings),
  ],
  "Give a saved agent's key, {key, command} or {key, model}.",
);
export type Link = z.output<typeof link>;

const sealedInput = z.strictObject({
  /** An asset's. Its files go into the folder `path`, or else into the workspace itself. */
  key,
  path: workspacePath.optional(),
  /** Filled in when the input is first saved, and changed only by resealing. */
  seal: z.object({ version: wholeNumber, hash: contentHash }).optional(),
});
export type SealedInput = z.output<typeof sealedInput>;

const input = z.union(
  [key.transform((text): SealedInput => ({ key: text })), sealedInput],
  "Give an asset's key, or {key, path}.",
);

/** A workflow that an HTTP service owns, at the version that the service serves. */
const service = z.strictObject({ connection: connectionKey, workflow: key, version: key });
export type ServiceWorkflow = z.output<typeof service>;

/** One of: `command`; `model`; `cli` with `model`; `own`; `chain`; `service`; `command` with `seed`. */
export const subjectContent = z
  .strictObject({
    ...agentSettings,
    /** What a `crossrun dev` registered. */
    own: z.strictObject({ hash: contentHash }).optional(),
    chain: z
      .array(link)
      .min(1, 'A chain needs at least one link.')
      .max(MOST_LINKS, `A chain has at most ${MOST_LINKS} links.`)
      .optional(),
    service: service.optional(),
    seed: wholeNumber.pipe(z.int().max(MOST_SEED)).optional(),
    inputs: z.array(input).max(100).optional(),
    /** The agent that a simulation's output is a prediction for. */
    predicts: key.optional(),
    ...surroundings,
  })
  .superRefine(checkSettings);
export type SubjectContent = z.output<typeof subjectContent>;
