import { FAMILIES, type Family } from './catalog';

interface Names<Noun extends string> {
  noun: Noun;
  collection: `${Noun}s`;
  /** What pages call it. */
  shown: string;
  title: string;
  page: string;
}

function names<const Noun extends string>(noun: Noun, shown: string = noun): Names<Noun> {
  const title = `${shown.charAt(0).toUpperCase()}${shown.slice(1)}s`;
  return { noun, collection: `${noun}s`, shown, title, page: `/labs/${shown}s` };
}

/** For each kind of definition: its names in the API and on pages, and the least role that writes it. */
export const KINDS = {
  task: { ...names('task', 'case'), writer: 'member' },
  subject: { ...names('agent'), writer: 'member' },
  machine: { ...names('machine'), writer: 'admin' },
  rubric: { ...names('rubric'), writer: 'member' },
  asset: { ...names('asset'), writer: 'member' },
  objective: { ...names('objective'), writer: 'member' },
} as const;

export type DefinitionKind = keyof typeof KINDS;
export type Collection<Kind extends DefinitionKind = DefinitionKind> = (typeof KINDS)[Kind]['collection'];

/** A kind of definition or, for subjects, the part of the library that holds some of them. */
export type Shelf = DefinitionKind | Family;

/** Its names, the kind that it holds and, if it holds only some of that, which. */
export function shelfOf(
  shelf: Shelf,
): Names<string> & { kind: DefinitionKind; writer: 'member' | 'admin'; variants?: string[] } {
  return shelf === 'agent' || shelf === 'workflow' || shelf === 'simulation'
    ? { ...KINDS.subject, ...names(shelf), kind: 'subject', variants: [...FAMILIES[shelf]] }
    : { ...KINDS[shelf], kind: shelf };
}

/** Every kind has the same calls, so those of tasks lend their types. */
export function collectionOf(kind: DefinitionKind): 'tasks' {
  return KINDS[kind].collection as 'tasks';
}

export const MOST_TAGS = 50;

/** Tags as people type them into one box or cell. */
export function splitTags(text: string): string[] {
  return text
    .split(/[,;\n]/)
    .map((tag) => tag.trim())
    .filter(Boolean);
}
