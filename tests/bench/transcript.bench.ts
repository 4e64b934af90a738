// Memory while importing a 500 MB transcript. CROSSRUN_BENCH_SCALE=0.1 shrinks it.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { packagePath } from '$lib/server/platform/package-path';
import { exchangeLines, jsonLines } from '../fixtures/transcripts';
import { report, timed } from './measure';
import type { Server } from './server';

const SCALE = Number(process.env.CROSSRUN_BENCH_SCALE ?? 1);

function* transcript(bytes: number) {
  for (let n = 0; bytes > 0; n++) {
    const result = Array.from(
      { length: 150 },
      (_, line) => `src/part${line}.ts:${n % 997}: a line that matches`,
    ).join('\n');
    const lines = jsonLines(
      exchangeLines('long', n, { ask: `Step ${n}`, tool: 'Bash', input: { command: 'grep' }, result }),
    );
    bytes -= lines.length;
    yield lines;
  }
}

/** Resident MiB of a process, and of its `crossrun web` child. */
function residentMib(pid: number) {
  const table = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss=,args='], { encoding: 'utf8' });
  const rows = table.split('\n').map((line) => line.trim().split(/\s+/));
  const mib = (row?: string[]) => Number(row?.[2] ?? 0) / 1024;
  return {
    own: mib(rows.find(([id]) => id === `${pid}`)),
    web: mib(rows.find((row) => row[1] === `${pid}` && row.includes('web'))),
  };
}

async function importPeaks({ dir, env, pid }: Server, bytes: number) {
  const path = join(dir, `${bytes}.jsonl`);
  await writeFile(path, transcript(bytes));
  const peaks = { cli: 0, web: 0 };
  const cli = spawn(process.execPath, [packagePath('server/bin.js'), 'import', path], {
    env,
    stdio: 'ignore',
  });
  const watch = setInterval(() => {
    peaks.cli = Math.max(peaks.cli, residentMib(cli.pid!).own);
    peaks.web = Math.max(peaks.web, residentMib(pid()).web);
  }, 100);
  const ms = await timed(async () => assert.equal((await once(cli, 'exit'))[0], 0)).finally(() =>
    clearInterval(watch),
  );
  return { ...peaks, ms };
}

export default async function bench(server: Server): Promise<void> {
  const idle = residentMib(server.pid()).web;
  assert(idle > 0, 'The web process was not found.');
  const small = await importPeaks(server, 1);
  const large = await importPeaks(server, 500e6 * SCALE);
  report(`Import a transcript of ${500 * SCALE} MB`, large.ms / 1000, 's');
  report('Peak memory of the web process, over idle', large.web - idle, 'MiB');
  report('Peak memory of the command, over a tiny import', large.cli - small.cli, 'MiB');
}
