import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

const POLL_MS = 10;

/** Whether the condition came true in time. */
export async function waitUntil(
  condition: () => boolean | Promise<boolean>,
  limitMs = Infinity,
): Promise<boolean> {
  const deadline = performance.now() + limitMs;
  while (!(await condition())) {
    if (performance.now() > deadline) return false;
    await sleep(POLL_MS);
  }
  return true;
}

export function isListening(socketPath: string): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(socketPath, () => {
      socket.destroy();
      resolve(true);
    }).on('error', () => resolve(false));
  });
}

/** When a living process began, which tells it from a later one with the same id. */
export function birthOf(pid: number): string | undefined {
  if (process.platform !== 'linux') {
    const { stdout } = spawnSync('ps', ['-o', 'lstart=', '-p', String(pid)], {
      encoding: 'utf8',
      env: { TZ: 'UTC' },
    });
    return stdout.trim() || undefined;
  }
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const [state, ...fields] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();
    return state === 'Z' ? undefined : `${boot}/${fields[18]}`;
  } catch {
    return undefined;
  }
}

function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
  }
}

/** A process, told from any later one with the same id. */
export interface Known {
  pid: number;
  birth: string | undefined;
}

/** A full disk keeps no record, and must not keep the process from running. */
export function recordProcess(recordPath: string, pid: number): Known {
  const birth = birthOf(pid);
  try {
    writeFileSync(recordPath, `${pid}\n${birth ?? ''}\n`);
  } catch (error) {
    console.error(`${recordPath} cannot be written (${(error as NodeJS.ErrnoException).code}).`);
  }
  return { pid, birth };
}

export function recordedProcess(recordPath: string): Known | undefined {
  if (!existsSync(recordPath)) return undefined;
  const [id, birth] = readFileSync(recordPath, 'utf8').split('\n');
  return birth === undefined ? undefined : { pid: Number(id), birth };
}

/** Ends that very process, if it still lives. Each signal gets its time before the next is sent. */
export async function endProcess(
  { pid, birth }: Known,
  signals: readonly (readonly [NodeJS.Signals, number])[],
): Promise<void> {
  const isGone = (): boolean => !birth || birthOf(pid) !== birth;
  for (const [name, limitMs] of [...signals, ['SIGKILL', 5000] as const]) {
    if (isGone()) break;
    signal(pid, name);
    await waitUntil(isGone, limitMs);
  }
}
