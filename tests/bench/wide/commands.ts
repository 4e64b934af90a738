import assert from 'node:assert/strict';
import type { Server } from '../server';
import type { Sample, Samples } from './samples';

const READING = new Set('list show versions document export diff evidence deliveries'.split(' '));

/** The commands that a help text lists, each with the names of the arguments that it requires. */
function listedIn(help: string): [name: string, needs: string[]][] {
  const lines = help.split('\nExamples:')[0]!.matchAll(/^ {2}([a-z][a-z-]*)((?: \S+)*)/gm);
  return Array.from(lines, ([, name, rest]) => [name!, rest!.match(/(?<=<)\w+/g) ?? []]);
}

const helps = new Map<string, Promise<string>>();

/** By name, the words of every command that only reads, as the CLI's own help lists them. */
export async function readingCommands({ cli }: Server, samples: Samples): Promise<Map<string, string[]>> {
  const commands = new Map([
    ['--help', ['--help']],
    ['audit', ['audit']],
    ['history task', ['history', 'task', 'task-0']],
    ['history agent', ['history', 'agent', 'plain-0']],
  ]);
  async function listedUnder(...words: string[]) {
    const name = words.join(' ');
    if (!helps.has(name)) helps.set(name, cli(...words, '--help'));
    return listedIn(await helps.get(name)!);
  }
  function add(words: string[], needs: string[], collection: string) {
    const own =
      needs.length === 0 ? { '': {} } : samples[needs[0] === 'experiment' ? 'experiments' : collection];
    for (const [label, sample] of Object.entries<Sample>(own ?? { '': {} })) {
      const values: Sample = { experiment: sample.id!, before: sample.other!, after: sample.id!, ...sample };
      if (needs.some((need) => values[need] === undefined))
        throw new Error(`crossrun ${words.join(' ')} needs ${needs.join(', ')}. Add it to samples.ts.`);
      if (['', 'one', 'small', 'large'].includes(label))
        commands.set(words.join(' ') + (label && ` (${label})`), [
          ...words,
          ...needs.map((need) => `${values[need]}`),
        ]);
    }
  }
  add(['summary'], ['experiment'], 'experiments');
  for (const [group, needs] of await listedUnder()) {
    if (needs.length > 0 || group === 'help') continue;
    for (const [verb, needs] of await listedUnder(group))
      if (READING.has(verb)) add([group, verb], needs, group);
  }
  assert(commands.has('experiments list'), 'The help was not understood.');
  return commands;
}
