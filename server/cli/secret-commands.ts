import { text } from 'node:stream/consumers';
import type { Command } from 'commander';
import { found, Refusal } from '$lib/domain/refusal';
import type { Secret } from '$lib/protocol/secrets';
import type { Client } from '$lib/sdk/client';
import { answer, clockTime, listed, numeric, subcommand, type JsonOption } from './answer';
import type { Column } from './table';

const SECRETS: Column<Secret>[] = [
  { title: 'Name', cell: ({ name }) => name },
  { title: 'Set', cell: ({ updatedAt, updatedBy }) => `${clockTime(updatedAt)} by ${updatedBy}` },
  { title: 'Agents', cell: ({ agents }) => agents.map(({ key, state }) => `${key} (${state})`).join(', ') },
];

async function readValue(): Promise<string> {
  if (process.stdin.isTTY) process.stderr.write('Paste the value, then press Enter and Ctrl+D.\n');
  return (await text(process.stdin)).replace(/\r?\n$/, '');
}

async function askForReview(api: Client, name: string, agent: string): Promise<never> {
  const { items } = await api('GET /secrets', {});
  const { agents } = found(
    items.find((one) => one.name === name),
    'secret',
  );
  const { content, version } = found(
    agents.find(({ key }) => key === agent),
    `agent that asks for ${name}`,
  );
  throw new Refusal(
    'invalid',
    `${JSON.stringify(content, null, 2)}\nTo allow this, add its version, ${version}, to the command.`,
  );
}

export function addSecretCommands(group: Command): void {
  subcommand(group, 'list', 'list secrets, and the agents that ask for each').action((options: JsonOption) =>
    answer(
      options,
      (api) => api('GET /secrets', {}),
      listed(SECRETS, 'No secrets. `crossrun secrets set NAME` adds one.'),
    ),
  );

  subcommand(group, 'set <name>', 'add or replace a secret, read from standard input').action(
    (name: string, options: JsonOption) =>
      answer(
        options,
        async (api) => api('PUT /secrets/:name', { name, value: await readValue() }),
        `Set ${name}.`,
      ),
  );

  subcommand(group, 'allow <name> <agent>', 'allow one version of an agent a secret')
    .argument('[version]', 'without it, the agent is shown for review', numeric)
    .option('--trust-members', 'let members give it any prompt and check, which could reveal the secret')
    .action(
      (
        name: string,
        agent: string,
        version: number | undefined,
        options: JsonOption & { trustMembers?: true },
      ) =>
        answer(
          options,
          (api) =>
            version === undefined
              ? askForReview(api, name, agent)
              : api('PUT /secrets/:name/agents/:agent', {
                  name,
                  agent,
                  version,
                  trustMembers: options.trustMembers,
                }),
          `Version ${version} of ${agent} may now have ${name}.`,
        ),
    );

  subcommand(group, 'withdraw <name> <agent>', 'withdraw a secret from an agent').action(
    (name: string, agent: string, options: JsonOption) =>
      answer(
        options,
        (api) => api('DELETE /secrets/:name/agents/:agent', { name, agent }),
        `Withdrew ${name} from ${agent}.`,
      ),
  );

  subcommand(group, 'delete <name>', 'delete a secret').action((name: string, options: JsonOption) =>
    answer(options, (api) => api('DELETE /secrets/:name', { name }), `Deleted ${name}.`),
  );
}
