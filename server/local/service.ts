import type { ChildProcess } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { runDir } from './data-folder';
import { endProcess, recordedProcess, recordProcess, type Known } from './processes';

/** How to run one of the long-lived processes. */
export interface Service {
  name: string;
  /** `ready` resolves once it serves, and rejects with the reason if it ends first. */
  launch(): { child: ChildProcess; ready: Promise<void> };
  /** The signals that end it, gentlest first, each with the milliseconds that it is given. */
  ending: readonly (readonly [NodeJS.Signals, number])[];
  /** Removes what the process with this id, now dead, left in the way of the next. */
  clearAfter?(pid: number): void;
}

export interface Kept {
  /** Rejects if the first launch fails. */
  ready: Promise<void>;
  /** Ends the process; another takes its place. */
  restart(): void;
  stop(): Promise<void>;
}

const LONGEST_PAUSE_MS = 10_000;

const recordOf = (dataDir: string, service: Pick<Service, 'name'>): string =>
  join(runDir(dataDir), `${service.name}.pid`);

/** Also finds a process that outlived a supervisor killed with SIGKILL. */
export async function endService(
  dataDir: string,
  service: Omit<Service, 'launch'>,
  ending = service.ending,
  known = recordedProcess(recordOf(dataDir, service)),
): Promise<void> {
  if (!known) return;
  await endProcess(known, ending);
  rmSync(recordOf(dataDir, service), { force: true });
  service.clearAfter?.(known.pid);
}

/** Runs a service, and runs it again whenever it ends, more slowly while it keeps failing. */
export function keep(dataDir: string, service: Service): Kept {
  let state: 'running' | 'restarting' | 'stopped' = 'running';
  let current: ChildProcess;
  let known: Known | undefined;
  const end = (): Promise<void> => endService(dataDir, service, service.ending, known);
  const isStopped = (): boolean => state === 'stopped';

  function launch(): { ready: Promise<void>; ended: Promise<string> } {
    const { child, ready } = service.launch();
    current = child;
    if (child.pid) known = recordProcess(recordOf(dataDir, service), child.pid);
    const ended = new Promise<string>((resolve) => {
      child.on('exit', (code, signal) => resolve(signal ?? `exit code ${code}`));
      child.on('error', (error) => resolve(error.message));
    });
    return { ready, ended };
  }

  /** Settles when the new process has ended too. */
  async function relaunch(pauseMs: number): Promise<string> {
    await end();
    await sleep(pauseMs);
    if (isStopped()) return 'stopped';
    const { ready, ended } = launch();
    ready.catch((error: Error) => isStopped() || console.error(error.message));
    return ended;
  }

  async function relaunchAfter(firstEnd: Promise<string>): Promise<void> {
    for (let ended = firstEnd, failures = 0, pauseMs = 0; ;) {
      const began = performance.now() + pauseMs;
      const cause = await ended;
      if (isStopped()) return;
      if (state === 'running')
        console.error(`The ${service.name} process ended (${cause}). Starting it again.`);
      failures = state === 'restarting' || performance.now() - began > LONGEST_PAUSE_MS ? 0 : failures + 1;
      state = 'running';
      pauseMs = Math.min(50 * 2 ** failures, LONGEST_PAUSE_MS);
      ended = relaunch(pauseMs).catch((error: Error) => error.message);
    }
  }

  const first = launch();
  first.ready.then(() => relaunchAfter(first.ended)).catch(() => {});
  return {
    ready: first.ready,
    restart() {
      if (isStopped()) return;
      state = 'restarting';
      current.kill(service.ending[0]?.[0]);
    },
    async stop() {
      state = 'stopped';
      await end();
    },
  };
}
