import type { Command } from 'commander';
import { LIMITS } from '$lib/domain/limits';
import { isRefusal, Refusal } from '$lib/domain/refusal';
import type { Experiment } from '$lib/protocol/experiments';
import type { Client } from '$lib/sdk/client';
import { connect } from './answer';

/** The experiment with this id, or else the latest of exactly this name. */
export async function findExperiment(api: Client, named: string, status?: 'complete'): Promise<Experiment> {
  if (!named) throw new Refusal('invalid', 'Give an experiment’s id or name. This one is empty.');
  let experiment = /^[\w-]+$/.test(named)
    ? await api('GET /experiments/:id', { id: named }).catch((error: unknown) => {
        if (isRefusal(error) && error.code === 'not_found') return undefined;
        throw error;
      })
    : undefined;
  for (let cursor: string | null | undefined; !experiment && cursor !== null;) {
    const { items, next }: { items: Experiment[]; next: string | null } = await api('GET /experiments', {
      q: named,
      status,
      cursor,
      limit: LIMITS.pageSize,
    });
    experiment = items.find(({ name }) => name === named);
    cursor = next;
  }
  if (experiment && (!status || experiment.status === status)) return experiment;
  throw new Refusal(
    'not_found',
    `No ${status ? `${status} ` : ''}experiment has the id or name "${named}". \`crossrun experiments list\` shows them.`,
  );
}

/** Lets the group's commands whose first argument is `<experiment>` take a name. Their actions get the id. */
export function takeExperimentNames(group: Command): void {
  group.hook('preAction', async (_, { registeredArguments, processedArgs }) => {
    if (registeredArguments[0]?.name() !== 'experiment') return;
    processedArgs[0] = (await findExperiment(connect(), String(processedArgs[0]))).id;
  });
}
