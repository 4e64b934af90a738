export const PROVIDERS = ['anthropic', 'openai', 'google', 'openai-compatible'] as const;
export type Provider = (typeof PROVIDERS)[number];

export const PROVIDER_NAMES: Record<Provider, string> = {
  anthropic: 'Anthropic',
  openai: 'OpenAI',
  google: 'Google',
  'openai-compatible': 'OpenAI-compatible',
};

export const DEFAULT_BASE_URLS: Partial<Record<Provider, string>> = {
  anthropic: 'https://api.anthropic.com/v1',
  openai: 'https://api.openai.com/v1',
  google: 'https://generativelanguage.googleapis.com/v1beta',
};

export const CLIS = ['claude-code', 'codex', 'gemini-cli', 'opencode'] as const;
export type Cli = (typeof CLIS)[number];

/** What an admin can enable on a connection. */
export const USES = ['model', 'judge', ...CLIS] as const;
export type Use = (typeof USES)[number];

export const USE_NAMES: Record<Use, string> = {
  model: 'Model agents',
  judge: 'Model judges',
  'claude-code': 'Claude Code',
  codex: 'Codex CLI',
  'gemini-cli': 'Gemini CLI',
  opencode: 'OpenCode',
};

const SPEAKS: Partial<Record<Use, readonly Provider[]>> = {
  'claude-code': ['anthropic'],
  codex: ['openai', 'openai-compatible'],
  'gemini-cli': ['google'],
};

export function usesOf(provider: Provider): Use[] {
  return USES.filter((use) => SPEAKS[use]?.includes(provider) ?? true);
}

export const TOOLS = ['shell', 'read', 'write', 'edit'] as const;
export type ToolName = (typeof TOOLS)[number];

export const DEFAULT_MAX_STEPS = 50;

/** `CONNECTION/MODEL`. The model's own name may hold more slashes. */
export function splitModel(reference: string): { connection: string; model: string } {
  const slash = reference.indexOf('/');
  return { connection: reference.slice(0, slash), model: reference.slice(slash + 1) };
}

/** The kinds of subject, by the part of the library that lists them. */
export const FAMILIES = {
  agent: ['command', 'model', 'cli', 'own'],
  workflow: ['chain', 'service'],
  simulation: ['simulation'],
} as const;
export type Family = keyof typeof FAMILIES;

export const SUBJECT_KINDS = [...FAMILIES.agent, ...FAMILIES.workflow, ...FAMILIES.simulation] as const;
export type SubjectKind = (typeof SUBJECT_KINDS)[number];

export const MOST_LINKS = 20;
export const MOST_SEED = 2 ** 31 - 1;

interface Subject {
  command?: string;
  model?: string;
  tools?: readonly string[];
  cli?: Cli;
  own?: object;
  chain?: readonly { key: string }[];
  service?: { connection: string; workflow: string; version: string };
  seed?: number;
  inputs?: readonly object[];
}

export function subjectKind({ own, chain, service, seed, inputs, cli, model }: Subject): SubjectKind {
  if (own) return 'own';
  if (chain) return 'chain';
  if (service) return 'service';
  if (cli) return 'cli';
  if (model !== undefined) return 'model';
  return seed === undefined && !inputs ? 'command' : 'simulation';
}

export function familyOf(kind: SubjectKind): Family {
  if (kind === 'simulation') return kind;
  return kind === 'chain' || kind === 'service' ? 'workflow' : 'agent';
}

/** One line that says what a subject is. */
export function describeSubject({ own, chain, service, cli, model, tools, command = '' }: Subject): string {
  if (own) return 'Served by crossrun dev';
  if (chain) return chain.map(({ key }) => key).join(' → ');
  if (service) return `${service.workflow} ${service.version} on ${service.connection}`;
  if (cli) return `${USE_NAMES[cli]} on ${model}`;
  if (model === undefined) return command;
  return tools?.length ? `${model} with ${tools.join(', ')}` : model;
}
