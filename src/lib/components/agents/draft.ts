import { subjectKind, TOOLS, type Cli, type SubjectKind, type ToolName } from '$lib/domain/catalog';
import type { ContentInput } from '$lib/protocol/definitions';
import type { Link, ServiceWorkflow, SubjectContent } from '$lib/protocol/subjects';
import { fromPairs, toPairs, type Pair } from '../definitions/pairs';

/** Holds the settings of every kind, so that switching kinds loses nothing until it is saved. */
export interface AgentDraft extends Pick<SubjectContent, 'files' | 'own'> {
  kind: SubjectKind;
  command: string;
  model: string;
  cli: Cli;
  /** One a line. */
  args: string;
  system: string;
  tools: ToolName[];
  maxSteps?: number | null;
  temperature?: number | null;
  maxOutputTokens?: number | null;
  env: Pair[];
  secrets: string;
  links: LinkDraft[];
  service: ServiceWorkflow;
  seed: number | null;
  inputs: { key: string; path?: string }[];
  predicts: string;
}

export interface LinkDraft {
  key: string;
  prompt: string;
  isSaved: boolean;
  /** Unless it is saved. */
  agent: AgentDraft;
}

export type ErrorAt = (field: string) => string | undefined;
type LinkInput = NonNullable<ContentInput<'subject'>['chain']>[number];

export const LINKABLE = ['command', 'model', 'cli'] as const;

export const KIND_NAMES: Record<SubjectKind, string> = {
  command: 'Command',
  model: 'Model',
  cli: 'Coding CLI',
  own: 'Own agent',
  chain: 'Chain',
  service: 'Service',
  simulation: 'Simulation',
};

export const blankLink = (): LinkDraft => ({ key: '', prompt: '', isSaved: true, agent: toDraft() });

function toLinkDraft(link: Link): LinkDraft {
  const isSaved = !('files' in link);
  return { key: link.key, prompt: link.prompt ?? '', isSaved, agent: toDraft(isSaved ? undefined : link) };
}

export function toDraft(content?: SubjectContent, newKind: SubjectKind = 'command'): AgentDraft {
  const {
    command = '',
    model = '',
    cli = 'claude-code',
    system = '',
    tools = [],
    files = [],
  } = content ?? {};
  return {
    ...content,
    command,
    model,
    cli,
    system,
    tools,
    files,
    kind: content ? subjectKind(content) : newKind,
    links: content?.chain?.map(toLinkDraft) ?? (newKind === 'chain' ? [blankLink(), blankLink()] : []),
    service: content?.service ?? { connection: '', workflow: '', version: '' },
    seed: content?.seed ?? 1,
    inputs: content?.inputs?.map(({ key, path }) => ({ key, path })) ?? [],
    predicts: content?.predicts ?? '',
    args: content?.args?.join('\n') ?? '',
    env: toPairs(content?.env),
    secrets: content?.secrets.join(', ') ?? '',
  };
}

const unlessEmpty = <T>(list: T[]): T[] | undefined => (list.length > 0 ? list : undefined);

function toLink({ key, prompt, isSaved, agent }: LinkDraft, index: number): LinkInput {
  const settings = isSaved ? {} : toContent(agent, `content.chain.${index}`);
  return { ...settings, key, prompt: prompt || undefined };
}

function settingsOf(draft: AgentDraft): ContentInput<'subject'> {
  const { kind, command, model, cli, own } = draft;
  if (kind === 'command') return { command };
  if (kind === 'own') return { own };
  if (kind === 'chain') return { chain: draft.links.map(toLink) };
  if (kind === 'simulation') {
    const inputs = draft.inputs.map(({ key, path }) => ({ key, path: path?.trim() || undefined }));
    const seed = draft.seed ?? undefined;
    // With neither, it would be saved as a command agent.
    const given = seed === undefined ? inputs : unlessEmpty(inputs);
    return { command, seed, inputs: given, predicts: draft.predicts.trim() || undefined };
  }
  if (kind === 'cli') return { cli, model, args: unlessEmpty(draft.args.split('\n').filter(Boolean)) };
  const tools = unlessEmpty(TOOLS.filter((tool) => draft.tools.includes(tool)));
  return {
    model,
    tools,
    system: draft.system || undefined,
    maxSteps: (tools && draft.maxSteps) ?? undefined,
    temperature: draft.temperature ?? undefined,
    maxOutputTokens: draft.maxOutputTokens ?? undefined,
  };
}

export function toContent(draft: AgentDraft, path = 'content'): ContentInput<'subject'> {
  if (draft.kind === 'service') return { service: draft.service };
  return {
    ...settingsOf(draft),
    files: draft.files,
    env: fromPairs(draft.env, `${path}.env`),
    // A chain's are those of its links.
    secrets: draft.kind === 'chain' ? [] : draft.secrets.split(/[\s,]+/).filter(Boolean),
  };
}
