import { InvalidArgumentError, type Command } from 'commander';
import { AGENTS_FILE, OWN_LIMITS } from '$lib/domain/own-agents';
import type { DevOptions } from './dev';
import type { JsonOption } from './print';

function runsAtOnce(text: string): number {
  const count = Number(text);
  if (Number.isInteger(count) && count >= 1 && count <= OWN_LIMITS.runsAtOnce) return count;
  throw new InvalidArgumentError(`Give a whole number from 1 to ${OWN_LIMITS.runsAtOnce}.`);
}

/** The commands for agents that run on a member's own computer. */
export function addDevCommands(program: Command): void {
  program
    .command('init')
    .description('write a starter file: your own agents (.ts), or an experiment (.yaml)')
    .argument('[file]', 'where to write it', AGENTS_FILE)
    .option('--json', "print the file's path as JSON")
    .action(async (file: string, options: JsonOption) => (await import('./init')).init(file, options));

  program
    .command('dev')
    .description('bring your own agents online, and run them on this computer')
    .argument('[file]', 'the TypeScript or JavaScript file that declares them', AGENTS_FILE)
    .option('--concurrency <runs>', 'the most runs that this copy takes at once', runsAtOnce, 8)
    .action(async (file: string, options: DevOptions) => (await import('./dev')).dev(file, options));

  program
    .command('dev-host <bundle>', { hidden: true })
    .action(async (bundle: string) => (await import('$lib/sdk/dev/host')).hostAgents(bundle));
}
