import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';

/** A peer sees nothing of this user's, and is told not to call home. */
export const peerEnv = (home: string) => ({
  HOME: home,
  PATH: '/usr/bin:/bin',
  DO_NOT_TRACK: 'true',
  PROMPTFOO_DISABLE_TELEMETRY: '1',
  PROMPTFOO_DISABLE_UPDATE: '1',
});

/** Starts a peer's server, and answers once each address does. */
export async function startPeer([program, ...args]: string[], home: string, addresses: string[]) {
  const child = spawn(program!, args, { cwd: home, env: peerEnv(home), stdio: 'ignore', detached: true });
  const exited = once(child, 'exit');
  for (const address of addresses) {
    while (!(await fetch(address).catch(() => undefined))?.ok) {
      if (child.exitCode !== null) throw new Error(`${program} ${args.join(' ')} ended.`);
      await sleep(10);
    }
  }
  return {
    pid: child.pid!,
    async stop() {
      process.kill(-child.pid!, 'SIGKILL');
      await exited;
    },
  };
}

/** MLflow is quickest with one worker at some jobs and with four at others, so several may be named. */
export const mlflowAddresses = process.env.CROSSRUN_BENCH_MLFLOW?.split(',') ?? [];

/** The highest rate among a peer's set-ups. */
export async function bestOf<T>(setUps: T[], rate: (setUp: T) => Promise<number>) {
  const rates = [];
  for (const setUp of setUps) rates.push(await rate(setUp));
  return rates.length > 0 ? Math.max(...rates) : undefined;
}
