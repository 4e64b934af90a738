import { setTimeout as sleep } from 'node:timers/promises';
import { liveProcesses } from '../../../workers/machines/spawner/process-table';
import { kill } from '../../../workers/machines/spawner/kill';
import { workspacesOf } from '../checks/leftovers';
import { insist, until } from '../rig/patience';
import type { Program } from '../rig/program';
import { LEASE_MS } from '../rig/stack';
import type { Fault, Scene } from './fault';

/** Past a lease, and past the other workers' next look for leases that have run out. */
export const PAST_LEASE_MS = LEASE_MS + 2_500;

const TAKE_OVER_MS = 50_000;

/** A worker that is away may hold locks, and the others must take over its runs all the same. */
export async function outlastLease({ stack }: Scene) {
  await sleep(PAST_LEASE_MS);
  const [{ now }] = await insist(() => stack.sql<[{ now: Date }]>`select now()`);
  const isTakenOver = async () =>
    (await stack.sql`select from trials where lease_until < ${now}`).length === 0;
  if (await until(isTakenOver, TAKE_OVER_MS)) return;
  const open = await stack.sql`
    select concat_ws(' ', pid, state, wait_event, now() - xact_start, now() - state_change, pg_blocking_pids(pid), left(query, 60)) as line
    from pg_stat_activity where xact_start is not null order by xact_start`;
  const lines = [
    'A worker that was away kept the others from taking over its runs',
    ...open.map(({ line }) => line),
  ];
  stack.violations.push(lines.join('\n    '));
}

async function replace(program: Program, signal?: NodeJS.Signals) {
  await program.end(signal);
  await program.start();
}

/** One that has a trial under way, if any has. */
export async function busyWorker({ stack, random }: Scene) {
  const workers = random.shuffled(stack.workers);
  let busy: (typeof workers)[number] | undefined;
  await until(() => (busy = workers.find((worker) => workspacesOf(worker).length > 0)), LEASE_MS);
  return busy ?? workers[0]!;
}

const childrenOf = ({ pid, isUp }: Program) =>
  liveProcesses().flatMap((one) => (isUp && one.parent === pid ? one.pid : []));

export const processFaults: Record<string, Fault> = {
  'kill-web': ({ stack, random }) => replace(random.pick(stack.webs).program),
  'kill-worker': async (scene) => replace((await busyWorker(scene)).program),
  'kill-spawner': async (scene) => childrenOf((await busyWorker(scene)).program).forEach(kill),
  'kill-dev': ({ stack }) => replace(stack.dev),
  'kill-script': ({ load }) => replace(load.scripts.sdk),
  'stop-worker': async (scene) => replace((await busyWorker(scene)).program, 'SIGTERM'),

  async 'kill-all'({ stack }) {
    const { programs, servers } = stack;
    const spawners = programs.flatMap(childrenOf);
    const ended = programs.map((program) => program.end());
    spawners.forEach(kill);
    await Promise.all([...ended, servers.signal('postgres', 'SIGKILL'), servers.signal('redis', 'SIGKILL')]);
    await until(() => stack.sql`select`);
    await Promise.all(programs.map((program) => program.start()));
  },

  async 'freeze-worker'(scene) {
    const { program } = await busyWorker(scene);
    program.signal('SIGSTOP');
    await outlastLease(scene);
    program.signal('SIGCONT');
  },
};
