// From starting on existing data to the first page, and the memory of every process once it is idle.
import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort } from '../support/port';
import { openAim } from './aim';
import { quantile, report } from './measure';
import { startPeer } from './peer';
import type { Server } from './server';

const read = (path: string) => readFileSync(`/proc/${path}`, 'utf8');

function pssMiB(pid: string): number {
  const children = readdirSync(`/proc/${pid}/task`).flatMap((task) =>
    read(`${pid}/task/${task}/children`).split(' ').filter(Boolean),
  );
  const own = Number(/^Pss:\s+(\d+)/m.exec(read(`${pid}/smaps_rollup`))?.[1]) / 1024;
  return children.reduce((sum, child) => sum + pssMiB(child), own);
}

async function startAndRest(start: () => Promise<{ pid: number; stop(): Promise<void> }>) {
  const times = [];
  let mib = 0;
  for (const isLast of [false, false, true]) {
    const began = performance.now();
    const { pid, stop } = await start();
    times.push(performance.now() - began);
    if (isLast) mib = await sleep(30_000).then(() => pssMiB(String(pid)));
    await stop();
  }
  return { ms: quantile(times, 0.5), mib };
}

async function promptfooViewer({ dir }: Server) {
  const command = process.env.CROSSRUN_BENCH_PROMPTFOO;
  if (!command) return undefined;
  const port = await freePort();
  const addresses = ['/', '/api/results'].map((path) => `http://127.0.0.1:${port}${path}`);
  return startAndRest(() => startPeer([command, 'view', '--no', '--port', `${port}`], dir, addresses));
}

export default async function (server: Server): Promise<void> {
  const { id } = await server.api('POST /experiments', {
    name: 'Earlier',
    tasks: [{ key: 't', prompt: '' }],
    agents: [{ key: 'a', command: 'true' }],
  });
  while ((await server.api('GET /experiments/:id', { id })).status !== 'complete') await sleep(50);
  await server.stop();
  const own = await startAndRest(async () => {
    await server.start();
    const page = await fetch(`${server.url}/labs/experiments`, {
      headers: { authorization: `Bearer ${server.token}` },
    });
    assert.match(await page.text(), /Earlier/);
    return { pid: server.pid(), stop: server.stop };
  });
  const aim = await openAim(process.env.CROSSRUN_BENCH_AIM_REPO ?? join(server.dir, 'aim'));
  const peers = {
    Aim: aim && (await startAndRest(aim.startPages)),
    promptfoo: await promptfooViewer(server),
  };
  const beside = (figure: 'ms' | 'mib') => ({
    Aim: peers.Aim?.[figure],
    promptfoo: peers.promptfoo?.[figure],
  });
  report('Start on existing data, to the first page', own.ms, 'ms', beside('ms'));
  report('Idle memory (PSS) of every process, 30 s later', own.mib, 'MiB', beside('mib'));
  await server.start();
}
