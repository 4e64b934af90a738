import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { packagePath } from '$lib/server/platform/package-path';
import { freePort } from '../support/port';
import { medianMs, quantile } from './measure';
import { peerEnv, startPeer } from './peer';

export interface Spike {
  step: number;
  value: number;
}

/** Aim with a repository in this folder, if CROSSRUN_BENCH_AIM names the `bin` folder of its environment. */
export async function openAim(repo: string) {
  const bin = process.env.CROSSRUN_BENCH_AIM;
  if (!bin) return undefined;
  const run = (program: string, ...args: unknown[]) =>
    promisify(execFile)(join(bin, program), args.map(String), { cwd: repo, env: peerEnv(repo) });
  const log = async (to: string, experiment: string, points: number, spike: Spike) =>
    Number(
      (
        await run(
          'python',
          packagePath('tests/bench/log_to_aim.py'),
          to,
          experiment,
          points,
          spike.step,
          spike.value,
        )
      ).stdout,
    );
  async function serve(command: 'up' | 'server', paths: string[]) {
    const port = await freePort();
    const url = `http://127.0.0.1:${port}`;
    const words = [join(bin!, 'aim'), command, '--repo', repo, '--host', '127.0.0.1', '--port', `${port}`];
    return {
      url,
      ...(await startPeer(
        words,
        repo,
        paths.map((path) => url + path),
      )),
    };
  }
  const startPages = () => serve('up', ['/', '/api/projects/']);
  mkdirSync(repo, { recursive: true });
  if (!existsSync(join(repo, '.aim'))) await run('aim', 'init');

  return {
    startPages,
    async callsASecond(calls: number, spike: Spike) {
      const server = await serve('server', ['/status/']);
      const rates = [];
      try {
        for (let round = 0; round < 3; round++)
          rates.push(calls / (await log(server.url.replace('http', 'aim'), 'calls', calls, spike)));
      } finally {
        await server.stop();
      }
      return quantile(rates, 0.5);
    },
    /** Filling takes minutes, so a repository that has these runs keeps them. */
    async chartMs(count: number, points: number, spike: Spike) {
      const experiment = `${count}x${points}`;
      if (!existsSync(join(repo, experiment))) {
        for (let made = 0; made < count; made++) await log(repo, experiment, points, spike);
        writeFileSync(join(repo, experiment), '');
      }
      const pages = await startPages();
      const q = `run.experiment == "${experiment}" and metric.name == "loss"`;
      const query = new URLSearchParams({ q, p: '500', report_progress: 'false' });
      const read = async () => (await fetch(`${pages.url}/api/runs/search/metric/?${query}`)).arrayBuffer();
      try {
        // It indexes new runs after it has started.
        const whole = count * 500 * Float64Array.BYTES_PER_ELEMENT * 3;
        for (let tries = 0; (await read()).byteLength < whole; tries++)
          assert(tries < 10_000, 'Aim gives no chart.');
        await medianMs(read, 9);
        return await medianMs(read, 9);
      } finally {
        await pages.stop();
      }
    },
    bytesStored: () =>
      readdirSync(join(repo, '.aim'), { recursive: true, encoding: 'utf8' }).reduce(
        (sum, file) => sum + statSync(join(repo, '.aim', file)).size,
        0,
      ),
  };
}
