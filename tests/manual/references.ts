import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Command } from 'commander';
import type { Call } from '$lib/components/reference/calls';
import { packagePath } from '$lib/server/platform/package-path';
import { fillGroup } from '../../server/cli/groups';
import { createProgram } from '../../server/cli/program';
import { commandsOf, inlineCode, readPage, type Page } from './pages';

// Each check gives what a page names that does not exist.

const program = createProgram();
await Promise.all(program.commands.map(fillGroup));
const { scripts } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8'));

const found = (text: string, pattern: RegExp) => Array.from(text.matchAll(pattern), ([, part]) => part!);
const shellLines = (page: Page) =>
  page.blocks.filter(({ language }) => language === 'sh').flatMap(commandsOf);
const codeOf = (page: Page) => [
  ...inlineCode(page),
  ...shellLines(page).map((line) => line.replace(/ +#.*/, '')),
];
const within = (command: Command): Command[] => [command, ...command.commands.flatMap(within)];
const hasFlag = (command: Command, flag: string) =>
  flag === '--help' || command.options.some(({ long, short }) => flag === long || flag === short);

function isCommand(line: string) {
  const words = line.match(/"[^"]*"|'[^']*'|[^\s[\]]+/g) ?? [];
  let command = program;
  while (command.commands.length > 0 && /^[a-z]/.test(words[0] ?? '')) {
    const inner = command.commands.find((one) => one.name() === words[0]);
    if (!inner) return false;
    command = inner;
    words.shift();
  }
  // A group passes its flags to its default command.
  return words.every((word) => !/^--?[a-z]/.test(word) || within(command).some((one) => hasFlag(one, word)));
}

export function unknownCommands(page: Page) {
  const code = codeOf(page);
  const lines = code.flatMap((text) => found(text, /(?:^| )crossrun ([^|<>&;]+)/g));
  // A flag by itself is the CLI's, unless the page shows it on one of npm's scripts.
  const scripted = code.filter((text) => text.startsWith('npm run ')).flatMap((text) => text.split(' '));
  const flags = inlineCode(page)
    .flatMap((text) => found(text, /^(--[a-z-]+)/g))
    .filter((flag) => !scripted.includes(flag));
  return [
    ...lines.filter((line) => !isCommand(line)).map((line) => `crossrun ${line}`),
    ...flags.filter((flag) => !within(program).some((command) => hasFlag(command, flag))),
    ...code.flatMap((text) => found(text, /npm run ([\w:]+)/g)).filter((script) => !(script in scripts)),
  ];
}

/** These are served beside the API, or by a workflow service. */
const ELSEWHERE = /^\w+ \/(healthz|metrics|workflows|arms\/ID|runs\/ID(\/cancel|\/resolve)?)(\?.*)?$/;

export function unknownCalls(page: Page, calls: Call[]) {
  const shape = (path: string) => path.replace(/^\/api\/v1/, '').replace(/:\w+|{\w+}/g, ':');
  return inlineCode(page).filter((text) => {
    const [, method, path, query] = /^(GET|POST|PUT|PATCH|DELETE) (\/[^?]*)\??(.*)/.exec(text) ?? [];
    if (!path || ELSEWHERE.test(text)) return false;
    const call = calls.find((one) => one.method === method && shape(one.path) === shape(path));
    const takes = (name: string) => call?.parameters.some((parameter) => parameter.name === name);
    return !call || ![...new URLSearchParams(query).keys()].every(takes);
  });
}

export const variablesIn = (text: string) => found(text, /\b(CROSSRUN_[A-Z_]+)/g);

export function unknownVariables(page: Page, known: Set<string>) {
  return variablesIn([page.prose, ...page.blocks.map(({ text }) => text)].join()).filter(
    (name) => !known.has(name),
  );
}

export function missingFiles(page: Page) {
  const paths = inlineCode(page).filter((text) =>
    /^(src\/(lib|routes)|server|workers|tests|examples)\/[\w./-]+$/.test(text),
  );
  return paths.filter((path) => !existsSync(packagePath(path)));
}

/** As GitHub makes them. */
const anchorsOf = ({ prose }: Page) =>
  found(prose, /^#+ (.*)/gm).map((title) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

export const linksOf = ({ prose }: Page) => found(prose, /\]\((?!https?:)([^)]+)\)/g);

export function brokenLinks(page: Page) {
  return linksOf(page).filter((link) => {
    const [file, anchor] = link.split('#');
    const path = file ? join(dirname(page.path), file) : page.path;
    if (!existsSync(packagePath(path))) return true;
    return anchor !== undefined && !anchorsOf(file ? readPage(path) : page).includes(anchor);
  });
}
