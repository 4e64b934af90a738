import { Command } from 'commander';
import { version } from '../../package.json';
import { addBackupCommands } from './backup-commands';
import { addClientCommands } from './client-commands';
import { addDevCommands } from './dev-commands';
import { examplesOf } from './examples';
import { addGroups } from './groups';
import { addImportCommand } from './import-command';
import { addServerCommands } from './server-commands';
import type { JsonOption } from './print';

const EXIT_CODES = `
Exit codes:
  0  done
  1  a gate or a test failed
  2  refused: a wrong command or input, or no server
  3  an unexpected fault`;

function afterHelp(command: Command): string {
  const examples = examplesOf(command).map((line) => `\n  ${line}`);
  const title = examples.length > 1 ? 'Examples' : 'Example';
  return `\n${title}:${examples.join('')}${command.parent ? '' : `\n${EXIT_CODES}`}`;
}

function addFileCommands(program: Command): void {
  program
    .command('trajectory')
    .description("count the turns, tool calls, tokens and cost in an agent's trajectory file")
    .argument('<file>', 'a trajectory in any format that Crossrun reads')
    .option('--json', 'print the figures as JSON')
    .action(async (file: string, options: JsonOption) =>
      (await import('./trajectory')).trajectory(file, options),
    );

  program
    .command('schema')
    .description('print the JSON Schema of experiment files, for editors')
    .option('--json', 'changes nothing: the schema is JSON')
    .action(async () => {
      const { experimentFileSchema } = await import('$lib/formats/experiment-schema');
      (await import('./print')).print({ json: true }, experimentFileSchema(), '');
    });
}

/** Each command imports its code when it runs, so that none pays for another's. */
export function createProgram(): Command {
  const program = new Command('crossrun')
    .description('Run AI-agent experiments and watch them live.')
    .version(version)
    .exitOverride()
    .showHelpAfterError('Add --help for the options and an example.')
    .configureHelp({
      subcommandTerm: (command) =>
        `${command.name()} ${command.usage()}`.replace(/ ?\[(options|command)\]/g, ''),
    })
    .addHelpText('afterAll', ({ command }) => afterHelp(command));

  addServerCommands(program.commandsGroup('Run Crossrun:'));
  addBackupCommands(program);
  addClientCommands(program.commandsGroup('Launch and read:'));
  addImportCommand(program.commandsGroup('Work with files:'));
  addFileCommands(program);
  addDevCommands(program.commandsGroup('Bring your own agents:'));
  addGroups(program.commandsGroup('Manage a project:'));
  return program;
}
