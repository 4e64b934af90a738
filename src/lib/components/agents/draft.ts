import { subjectKind, TOOLS, type Cli, type SubjectKind, type ToolName } from '$lib/domain/catalog';
import type { ContentInput } from '$lib/protocol/definitions';
import type { SubjectContent } from '$lib/protocol/subjects';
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
}

export const KIND_NAMES: Record<SubjectKind, string> = {
  command: 'Command',
  model: 'Model',
  cli: 'Coding CLI',
  own: 'Own agent',
  chain: 'Chain',
  service: 'Service',
  simulation: 'Simulation',
};

export function toDraft(content?: SubjectContent): AgentDraft {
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
    kind: subjectKind(content ?? {}),
    args: content?.args?.join('\n') ?? '',
    env: toPairs(content?.env),
    secrets: content?.secrets.join(', ') ?? '',
  };
}

const unlessEmpty = <T>(list: T[]): T[] | undefined => (list.length > 0 ? list : undefined);

function settingsOf(draft: AgentDraft): ContentInput<'subject'> {
  const { kind, command, model, cli, own } = draft;
  if (kind === 'command') return { command };
  if (kind === 'own') return { own };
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

export function toContent(draft: AgentDraft): ContentInput<'subject'> {
  return {
    ...settingsOf(draft),
    files: draft.files,
    env: fromPairs(draft.env, 'content.env'),
    secrets: draft.secrets.split(/[\s,]+/).filter(Boolean),
  };
}
