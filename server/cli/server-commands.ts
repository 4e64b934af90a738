import { Option, type Command } from 'commander';
import type { JsonOption } from './print';

interface RoleOptions {
  allowHost?: boolean;
  allowContainers?: boolean;
  dev?: boolean;
}

const dev = (): Option => new Option('--dev', 'serve the pages from source').hideHelp();

/** The flags become settings, so that child processes have them too. */
function withMachines(command: Command): Command {
  return command
    .option('--allow-host', 'also run `host` machines, which have no sandbox')
    .option('--allow-containers', 'also run `container` machines, through the docker command')
    .hook('preAction', () => {
      const options = command.opts<RoleOptions>();
      if (options.allowHost) process.env.CROSSRUN_ALLOW_HOST = 'true';
      if (options.allowContainers) process.env.CROSSRUN_ALLOW_CONTAINERS = 'true';
    });
}

/** The commands that serve, and the one that says why they cannot. */
export function addServerCommands(program: Command): void {
  withMachines(program.command('start'))
    .description('start everything: PostgreSQL, Redis, a web process and a worker')
    .addOption(dev())
    .action(async (options: RoleOptions) => {
      await (await import('../setup/system.js')).installServers();
      await (await import('../local/supervisor')).supervise(options);
    });

  program
    .command('web')
    .description('serve the pages, the API and sockets')
    .addOption(dev())
    .action(async (options: RoleOptions) => (await import('../roles/web')).runWeb(options));

  withMachines(program.command('worker'))
    .description('run trials')
    .action(async () => (await import('../roles/worker')).runWorker());

  program
    .command('doctor')
    .description('say what is missing on this computer, and how to mend it')
    .option('--json', 'print the findings as JSON')
    .action(async (options: JsonOption) => (await import('./doctor')).doctor(options));
}
