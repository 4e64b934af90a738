import { Option, type Command } from 'commander';
import type { OpenOptions } from './open';
import type { SummaryOptions } from './print-summary';
import type { RunOptions } from './run';

/** The commands that talk to a running server. */
export function addClientCommands(program: Command): void {
  program
    .command('run')
    .description('launch an experiment, follow it and print its results')
    .argument('<file>', 'the experiment document, YAML or JSON')
    .option('--json', 'print the experiment as JSON, alone on standard output')
    .option(
      '--min-pass-rate <rate>',
      'exit with 1 unless this share passes on the first attempt, such as 90%',
    )
    .option(
      '--baseline <experiment>',
      'exit with 1 on a significant drop against this experiment, by id or name',
    )
    .option('--revise <experiment>', 'make it the next revision of this experiment, by id or name')
    .addOption(
      new Option('--save', 'save it without starting it').conflicts([
        'detach',
        'baseline',
        'junit',
        'summary',
      ]),
    )
    .option('--junit <file>', 'write the runs as JUnit XML')
    .option('--summary <file>', 'write the results as Markdown')
    .addOption(
      new Option('--detach', 'launch it and return at once').conflicts([
        'minPassRate',
        'baseline',
        'junit',
        'summary',
      ]),
    )
    .action(async (file: string, options: RunOptions) => (await import('./run')).run(file, options));

  program
    .command('summary')
    .description('say who leads in an experiment, and whether the lead is real')
    .argument('<experiment>', 'its id or name')
    .option('--after-retries', 'count results after retries, and not first attempts')
    .option('--json', 'print the sentences and every statistic as JSON')
    .action(async (named: string, options: SummaryOptions) =>
      (await import('./print-summary')).printSummary(named, options),
    );

  program
    .command('open')
    .description('open Crossrun in a browser, signed in')
    .option('--print', 'only print the one-time sign-in link')
    .option('--as <email>', "sign in as that account; takes the instance's key")
    .option('--json', 'only print the link, as JSON')
    .action(async (options: OpenOptions) => (await import('./open')).openPages(options));
}
