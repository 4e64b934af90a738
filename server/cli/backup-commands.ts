import type { Command } from 'commander';
import type { RestoreOptions } from './backup';
import type { JsonOption } from './print';

export function addBackupCommands(program: Command): void {
  program
    .command('backup')
    .description('save the database and the secret key to one file, whether or not Crossrun is running')
    .argument('[file]', 'a new file; by default crossrun-DATE-TIME.tar.gz')
    .option('--json', "print the file's path as JSON")
    .action(async (file: string | undefined, options: JsonOption) =>
      (await import('./backup')).backup(options, file),
    );

  program
    .command('restore')
    .description('put a backup in place, while Crossrun is stopped')
    .argument('<file>', 'a file that `crossrun backup` made')
    .option('--replace', 'take the place of the data that is there')
    .option('--json', 'print what was restored as JSON')
    .action(async (file: string, options: RestoreOptions) =>
      (await import('./backup')).restore(file, options),
    );
}
