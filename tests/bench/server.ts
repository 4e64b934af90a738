import { execFile, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { createClient } from '$lib/sdk/client';
import { packagePath } from '$lib/server/platform/package-path';
import { privateDatabaseUrl } from '../../server/local/postgres';
import { freePort } from '../support/port';

const BIN = packagePath('server/bin.js');

export type Server = Awaited<ReturnType<typeof startServer>>;

/** `crossrun start` with default settings and durability on, but for `host` machines being allowed and a quiet log. */
export async function startServer(dir = mkdtempSync(join(tmpdir(), 'crossrun-bench-'))) {
  const dataDir = join(dir, 'data');
  const env = {
    PATH: process.env.PATH,
    HOME: process.env.HOME,
    CROSSRUN_DATA: dataDir,
    CROSSRUN_LOG: 'warn',
    PORT: String(await freePort()),
  };
  const url = `http://127.0.0.1:${env.PORT}`;
  let child: ChildProcess;

  async function start() {
    child = spawn(process.execPath, [BIN, 'start', '--allow-host'], {
      env,
      stdio: ['ignore', 'ignore', 'inherit'],
    });
    while (
      !(await fetch(`${url}/healthz`).then(
        ({ ok }) => ok,
        () => false,
      ))
    ) {
      if (child.exitCode !== null) throw new Error('crossrun start ended.');
      await sleep(10);
    }
  }
  async function stop() {
    child.kill();
    if (child.exitCode === null) await once(child, 'exit');
  }

  await start();
  const { token } = JSON.parse(readFileSync(join(dataDir, 'cli.json'), 'utf8')) as { token: string };
  const cli = async (...args: string[]) =>
    (await promisify(execFile)(process.execPath, [BIN, ...args], { env, cwd: dir, maxBuffer: 2 ** 30 }))
      .stdout;
  return {
    url,
    token,
    api: createClient({ url, token }),
    /** A scratch folder, in which `cli` runs. */
    dir,
    env,
    databaseUrl: privateDatabaseUrl(dataDir),
    pid: () => child.pid!,
    cli,
    signInLink: async () => (await cli('open', '--print')).trim(),
    start,
    stop,
    async close() {
      await stop();
      rmSync(dir, { recursive: true, force: true });
    },
  };
}
