// Each limit at a quarter and just under, on a new web process with a capped heap: time and memory should grow
// no more than fourfold. Then one project's live page while another floods. CROSSRUN_CASES picks cases by name.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { io } from 'socket.io-client';
import { IMPORT_LIMITS } from '$lib/domain/imports';
import { LIMITS } from '$lib/domain/limits';
import { SERIES_LIMITS } from '$lib/domain/series';
import { TRACKING_LIMITS } from '$lib/domain/tracking';
import { ARCHIVE_LIMITS } from '$lib/formats/archives';
import { tarOf } from '../fixtures/archives';
import { floods, PARKED } from './floods';
import { inParallel, report } from './measure';
import type { Server } from './server';
import { connectTo } from './tracker';

const HEAP_MB = 2048;
const range = <T>(length: number, make: (n: number) => T) => Array.from({ length }, (_, n) => make(n));
const fresh = () => randomBytes(8).toString('hex');

/** Its size at the limit, and the work at a given size. */
const CASES: Record<string, [number, (server: Server, size: number) => Promise<unknown>]> = {
  runs: [
    LIMITS.runsPerLaunch,
    async ({ api }, size) => {
      const tasks = range(size / 500, (n) => ({ key: `t${n}`, prompt: 'p' }));
      assert.equal((await api('POST /experiments', { ...PARKED, tasks, repeats: 500 })).total, size);
    },
  ],
  tasks: [
    LIMITS.runsPerLaunch,
    async ({ api }, size) => {
      const tasks = range(size, () => ({ key: `t${fresh()}`, prompt: 'p', expected: 'P' }));
      assert.equal((await api('POST /experiments', { ...PARKED, tasks })).total, size);
    },
  ],
  'body bytes': [
    LIMITS.jsonBodyBytes - 2 ** 20,
    ({ api }, size) => {
      const tasks = range(size / 2 ** 16, () => ({ key: `t${fresh()}`, prompt: 'p'.repeat(2 ** 16 - 64) }));
      return api('POST /experiments', { ...PARKED, tasks });
    },
  ],
  'JSON values': [
    LIMITS.jsonValues - 100,
    ({ url, token }, size) =>
      connectTo(url, token).send(
        '/api/2.0/mlflow/experiments/search',
        Buffer.from(`{"unknown":[${'{},'.repeat(size / 2)}0]}`),
      ),
  ],
  'upload bytes': [
    LIMITS.fileBytes,
    async ({ url, token }, size) => {
      const block = randomBytes(2 ** 20);
      const body = ReadableStream.from(range(size / block.length, () => block));
      const headers = { authorization: `Bearer ${token}` };
      const sent = {
        method: 'POST',
        body,
        headers,
        duplex: 'half',
        redirect: 'error',
        window: null,
      } as const;
      assert.equal((await (await fetch(`${url}/api/v1/files`, sent)).json()).size, size);
    },
  ],
  'archive entries': [
    ARCHIVE_LIMITS.entries,
    async ({ api }, size) => {
      const tar = await tarOf(Object.fromEntries(range(size, (n) => [`${n % 500}/${n}`, fresh()])));
      assert.equal((await api('POST /archives', { body: gzipSync(tar) })).files.length, size);
    },
  ],
  'YAML tokens': [
    LIMITS.yamlTaskTokens,
    async ({ api }, size) => {
      const tasks = range(size / 25, () => `- { key: t${fresh()}, prompt: *p }\n`);
      const { hash } = await api('POST /files', {
        body: `- { key: a, prompt: &p "${'p'.repeat(1000)}" }\n${tasks.join('')}`,
      });
      await api('POST /task-imports', { hash, name: 'tasks.yaml' });
    },
  ],
  points: [
    TRACKING_LIMITS.pointsPerReport,
    async ({ api, url, token }, size) => {
      const metrics = range(size, (step) => ({ key: 'loss', value: Math.random(), timestamp: step, step }));
      await connectTo(url, token).call('/runs/log-batch', {
        run_id: (await api('POST /tracked-runs', {})).id,
        metrics,
      });
    },
  ],
  'metric keys': [
    SERIES_LIMITS.seriesPerRun,
    async ({ api }, size) => {
      const { id } = await api('POST /tracked-runs', {});
      const series = range(size, (n) => ({ key: `layer/${n}`, steps: [0], times: [0], values: [n] }));
      assert.deepEqual((await api('POST /runs/:id/report', { id, series })).warnings, []);
      await api('POST /runs/:id/status', { id, status: 'passed' });
    },
  ],
  'param bytes': [
    TRACKING_LIMITS.detailBytes,
    ({ api }, size) =>
      api('POST /tracked-runs', {
        params: Object.fromEntries(range(size / 64, () => [fresh(), fresh() + fresh()])),
      }),
  ],
  spans: [
    IMPORT_LIMITS.otlpSpans,
    async ({ url, token }, size) => {
      const traceId = fresh() + fresh();
      const spans = range(size, (n) => ({
        traceId,
        spanId: fresh(),
        name: 'step',
        startTimeUnixNano: `${n + 1}000000`,
        endTimeUnixNano: `${n + 2}000000`,
      }));
      const { send, bytes } = connectTo(url, token);
      assert.equal(await send('/v1/traces', bytes({ resourceSpans: [{ scopeSpans: [{ spans }] }] })), '{}');
    },
  ],
  sockets: [
    LIMITS.sockets,
    async ({ api, url, token }, size) => {
      const { id, version } = await api('POST /experiments', PARKED);
      const open = () =>
        io(url, { transports: ['websocket'], auth: { token }, forceNew: true, timeout: 120_000 });
      const sockets: ReturnType<typeof open>[] = [];
      await inParallel(size, 50, async (n) => {
        sockets[n] = open();
        assert.ok(
          (await sockets[n].emitWithAck('subscribe', { stream: `experiment:${id}`, since: version })).ok,
        );
      });
      if (size === LIMITS.sockets) {
        sockets[size] = open();
        assert.match(
          String(await new Promise((told) => sockets[size]!.on('connect_error', told))),
          /at most/,
        );
      }
      for (const socket of sockets) socket.close();
    },
  ],
};

/** The web process's CPU time in milliseconds, and its present and peak memory in MiB. */
function webProcess(server: Server) {
  const read = (pid: string | number, file: string) => readFileSync(`/proc/${pid}/${file}`, 'utf8');
  const children = read(server.pid(), `task/${server.pid()}/children`).trim().split(' ');
  const pid = children.find((child) => /\bweb\b/.test(read(child, 'cmdline')))!;
  writeFileSync(`/proc/${pid}/clear_refs`, '5');
  return () => {
    const [user, system] = read(pid, 'stat').split(') ')[1]!.split(' ').slice(11, 13).map(Number);
    return {
      cpu: 10 * (user! + system!),
      peak: Number(/VmHWM:\s*(\d+)/.exec(read(pid, 'status'))![1]) / 1024,
    };
  };
}

export default async function bench(server: Server) {
  const isWanted = (name: string) => process.env.CROSSRUN_CASES?.split(',').includes(name) ?? true;
  Object.assign(server.env, { NODE_OPTIONS: `--max-old-space-size=${HEAP_MB}` });
  if (isWanted('floods')) await floods(server);
  for (const [name, [limit, work]] of Object.entries(CASES).filter(([name]) => isWanted(name))) {
    let quarter: { cpu: number; peak: number } | undefined;
    for (const size of [limit / 4, limit]) {
      await server.stop();
      await server.start();
      await fetch(`${server.url}/sign-in`);
      const usage = webProcess(server);
      const before = usage();
      await work(server, size);
      const { cpu, peak } = usage();
      const used = { cpu: cpu - before.cpu, peak: peak - before.peak };
      const what = `${size.toLocaleString('en-US')} ${name}`;
      report(`${what}: the web process's CPU time`, used.cpu, 'ms', { 'a quarter': quarter?.cpu });
      report(`${what}: its growth in memory`, used.peak, 'MiB', { 'a quarter': quarter?.peak });
      quarter = used;
    }
  }
}
