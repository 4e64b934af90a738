import { readdirSync, readFileSync } from 'node:fs';
import { packagePath } from '$lib/server/platform/package-path';

/** A fenced block. docs/development.md says what the words after its language mean. */
export interface Block {
  language: string;
  text: string;
  /** Its page and line. */
  place: string;
  file?: string;
  as?: string;
  on?: string;
  'not-run'?: string;
}

export interface Page {
  path: string;
  blocks: Block[];
  /** Everything outside the blocks. */
  prose: string;
}

const FENCED = /^( *)```(\w*)(.*)\n([^]*?)^\1```$/gm;

export function readPage(path: string, source = readFileSync(packagePath(path), 'utf8')): Page {
  const blocks = Array.from(source.matchAll(FENCED), ({ 2: language, 3: words, 4: text, index }) => {
    const place = `${path}:${source.slice(0, index).split('\n').length}`;
    const settings = (words!.match(/[^\s"]+(?:"[^"]*")?/g) ?? []).map((word) => {
      const [, name, value] = /^(file|as|on|not-run)="?(.+?)"?$/.exec(word) ?? [];
      if (!name) throw new Error(`${place}: "${word}" is not file=, as=, on= or not-run=.`);
      return [name, value];
    });
    return { language, text, place, ...Object.fromEntries(settings) };
  });
  return { path, blocks, prose: source.replace(FENCED, '') };
}

export function readPages(): Page[] {
  const within = (folder: string) =>
    readdirSync(packagePath(folder), { recursive: true, encoding: 'utf8' })
      .filter((file) => file.endsWith('.md'))
      .map((file) => `${folder}/${file}`);
  return ['README.md', 'CHANGELOG.md', ...within('docs'), ...within('examples')].map((path) =>
    readPage(path),
  );
}

/** A shell block's commands, one a line, without the lines that are only comments. */
export const commandsOf = ({ text }: Block) =>
  text
    .replaceAll('\\\n', '')
    .split('\n')
    .filter((line) => /^[^#]/.test(line));

export const inlineCode = ({ prose }: Page) => Array.from(prose.matchAll(/`([^`]+)`/g), ([, code]) => code!);
