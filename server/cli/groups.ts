import type { Command } from 'commander';

type Fill = (group: Command) => void;

const library = (): Promise<typeof import('./library-commands')> => import('./library-commands');
const people = (): Promise<typeof import('./people-commands')> => import('./people-commands');
const studies = (): Promise<typeof import('./study-commands')> => import('./study-commands');

const GROUPS: Record<string, [description: string, load: () => Promise<Fill>]> = {
  experiments: [
    'list, inspect, control and export experiments',
    async () => (await import('./experiment-commands')).addExperimentCommands,
  ],
  schedules: [
    'launch experiments on a schedule',
    async () => (await import('./schedule-commands')).addScheduleCommands,
  ],
  versions: [
    'freeze, cite, compare and export versions',
    async () => (await import('./version-commands')).addVersionCommands,
  ],
  tasks: ['import, save, tag and archive tasks', async () => (await library()).addTaskCommands],
  agents: ['save, tag and archive agents', async () => (await library()).addAgentCommands],
  workflows: [
    "save chains of agents, and services' workflows",
    async () => (await library()).addWorkflowCommands,
  ],
  simulations: ['save and reseal simulations', async () => (await library()).addSimulationCommands],
  rubrics: ['save rubrics, and try them on a trial', async () => (await library()).addRubricCommands],
  assets: ['upload bundles of files for tasks to mount', async () => (await library()).addAssetCommands],
  machines: ['say where trials run', async () => (await library()).addMachineCommands],
  objectives: [
    'state goals, with their measures and gates',
    async () => (await library()).addObjectiveCommands,
  ],
  evaluate: [
    'score runs or a prediction under an objective',
    async () => (await studies()).addEvaluateCommand,
  ],
  evaluations: ['list and show evaluations', async () => (await studies()).addEvaluationCommands],
  comparisons: ['rank evaluated agents', async () => (await studies()).addComparisonCommands],
  history: [
    "print a task's or an agent's results across experiments",
    async () => (await studies()).addHistoryCommand,
  ],
  connections: [
    'connect model providers, for agents and judges',
    async () => (await import('./connection-commands')).addConnectionCommands,
  ],
  secrets: [
    'set secrets, and allow agents to have them',
    async () => (await import('./secret-commands')).addSecretCommands,
  ],
  webhooks: [
    'tell Slack or a service when an experiment completes',
    async () => (await import('./webhook-commands')).addWebhookCommands,
  ],
  workers: [
    'list the workers, and say why a run waits',
    async () => (await import('./worker-commands')).addWorkerCommands,
  ],
  policy: [
    'show and set what may be launched',
    async () => (await import('./policy-commands')).addPolicyCommands,
  ],
  members: [
    'list members, change their roles and remove them',
    async () => (await people()).addMemberCommands,
  ],
  invite: ['make, list and revoke invitation links', async () => (await people()).addInviteCommands],
  tokens: ['list, make and revoke API tokens', async () => (await people()).addTokenCommands],
  projects: [
    "show and rename the token's project, and make others",
    async () => (await people()).addProjectCommands,
  ],
  audit: ['print the audit log, newest first', async () => (await people()).addAuditCommand],
};

/** A group's subcommands are loaded when it is named, so that no other command pays for them. */
export async function fillGroup(group: Command): Promise<void> {
  const isBare = group.commands.length + group.options.length === 0;
  if (isBare) (await GROUPS[group.name()]?.[1]())?.(group);
}

export function addGroups(program: Command): void {
  for (const [name, [description]] of Object.entries(GROUPS)) program.command(name).description(description);
  program.hook('preSubcommand', (_, named) => fillGroup(named));
  // Commander's own `help` skips that hook, and would show an empty group.
  program
    .command('help [command...]')
    .description('display help for a command')
    .action(async (words: string[]) => {
      await program.parseAsync([...words, '--help'], { from: 'user' });
    });
}
