import type { Command } from 'commander';
import { formatCount, UNKNOWN } from '$lib/domain/format';
import { placeInLine } from '$lib/domain/waiting';
import type { Fleet, WorkerView } from '$lib/protocol/workers';
import { answer, clockTime, subcommand, type JsonOption } from './answer';
import { table, type Column } from './table';

const WORKERS: Column<WorkerView>[] = [
  { title: 'Worker', cell: ({ hostname, pid }) => `${hostname}:${pid}` },
  { title: 'State', cell: ({ state }) => state },
  { title: 'In hand', cell: ({ trials }) => formatCount(trials), number: true },
  { title: 'Capacity', cell: ({ capacity }) => formatCount(capacity), number: true },
  {
    title: 'Machines',
    cell: ({ machines }) =>
      machines.flatMap(({ kind, problem }) => (problem ? [] : [kind])).join(', ') || UNKNOWN,
  },
  { title: 'Last word', cell: ({ seenAt }) => clockTime(seenAt) },
];

const WAITING: Column<Fleet['waiting'][number]>[] = [
  { title: 'Waiting', cell: ({ name }) => name },
  { title: 'Queued', cell: ({ queued }) => formatCount(queued), number: true },
  { title: 'Why', cell: ({ message }) => message },
];

function fleetText({ workers, waiting }: Fleet): string {
  const problems = workers.flatMap(({ machines }) =>
    machines.flatMap(({ kind, problem }) => (problem ? [`${kind}: ${problem}`] : [])),
  );
  return [
    workers.length > 0 ? table(WORKERS, workers) : 'No workers. `crossrun worker` starts one.',
    [...new Set(problems)].join('\n'),
    waiting.length > 0 ? table(WAITING, waiting) : '',
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function addWorkerCommands(group: Command): void {
  subcommand(group, 'list', 'list the workers, and the experiments that wait for them').action(
    (options: JsonOption) => answer(options, (api) => api('GET /workers', {}), fleetText),
  );

  subcommand(group, 'why <run>', 'say why a queued run is waiting').action(
    (id: string, options: JsonOption) =>
      answer(
        options,
        (api) => api('GET /runs/:id/waiting', { id }),
        ({ waiting }) =>
          waiting ? `${waiting.message} ${placeInLine(waiting.ahead)}` : 'This run is not queued.',
      ),
  );
}
