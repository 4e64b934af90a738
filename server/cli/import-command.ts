import { Option, type Command } from 'commander';
import type { ImportOptions } from './import';
import type { JsonOption } from './print';

export function addImportCommand(program: Command): void {
  program
    .command('import')
    .description('import trajectories, sessions, Harbor jobs, Inspect logs and training metrics')
    .argument('<paths...>', 'files, or folders to look through')
    .option(
      '--experiment <name>',
      'the experiment to add the runs to (default: the job\'s or task\'s name, else "Imported")',
    )
    .addOption(new Option('--as <kind>', 'what a trajectory file becomes').choices(['session', 'run']))
    .option('--dry-run', 'only say what the files hold; needs no server')
    .option('--json', 'print the result as JSON, alone on standard output')
    .action(async (paths: string[], options: ImportOptions) =>
      (await import('./import')).importPaths(paths, options),
    );

  program
    .command('sync')
    .description('send the reports that tracked runs left on this computer')
    .option('--json', 'print the counts as JSON')
    .action(async (options: JsonOption) => (await import('./sync')).sync(options));
}
