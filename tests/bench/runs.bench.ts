// Trivial runs with one check each, through the whole `crossrun run` command, and the launch of a large experiment.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import postgres from 'postgres';
import { packagePath } from '$lib/server/platform/package-path';
import { medianMs, quantile, report, timed } from './measure';
import { peerEnv } from './peer';
import type { Server } from './server';

const RUNS = 1_000;
const AT_ONCE = 32;
const run = promisify(execFile);
const textsOf = (count: number) => Array.from({ length: count }, (_, n) => `task-${n}`);
const tasksOf = (count: number) =>
  textsOf(count).map((text) => ({ key: text, prompt: text, expected: text }));
const perSecond = async (work: () => Promise<unknown>) => (RUNS * 1000) / (await medianMs(work));

async function promptfoo({ dir }: Server): Promise<number | undefined> {
  const command = process.env.CROSSRUN_BENCH_PROMPTFOO;
  if (!command) return undefined;
  const evaluate = (count: number) => {
    const tests = textsOf(count).map((text) => ({
      vars: { text },
      assert: [{ type: 'equals', value: text }],
    }));
    writeFileSync(
      join(dir, 'promptfoo.json'),
      JSON.stringify({ prompts: ['{{text}}'], providers: ['exec: /usr/bin/printf'], tests }),
    );
    const flags = ['-j', String(AT_ONCE), '--no-cache', '--no-share', '--no-table', '--no-progress-bar'];
    return run(command, ['eval', '-c', 'promptfoo.json', ...flags], {
      cwd: dir,
      env: peerEnv(dir),
      maxBuffer: 2 ** 28,
    });
  };
  await evaluate(1);
  return perSecond(() => evaluate(RUNS));
}

async function throughput(server: Server): Promise<void> {
  const peer = await promptfoo(server);
  const floors = {
    host: ['echo', 'x'],
    default: [
      'bwrap',
      '--unshare-all',
      '--ro-bind',
      '/',
      '/',
      '--proc',
      '/proc',
      '--dev',
      '/dev',
      'echo',
      'x',
    ],
  };
  for (const [machine, [program, ...args]] of Object.entries(floors)) {
    const floor = await perSecond(() =>
      run(process.execPath, [
        packagePath('tests/bench/spawn-floor.js'),
        `${RUNS}`,
        `${AT_ONCE}`,
        program!,
        ...args,
      ]),
    );
    const rubric = [{ key: 'exact', equals: '{{expected}}' }];
    const document = {
      machine,
      concurrency: AT_ONCE,
      tasks: tasksOf(RUNS),
      agents: [{ key: 'echo', command: 'cat' }],
      rubric,
    };
    writeFileSync(join(server.dir, 'runs.json'), JSON.stringify(document));
    const rate = await perSecond(async () =>
      assert.equal(JSON.parse(await server.cli('run', 'runs.json', '--json')).counts.passed, RUNS),
    );
    report(`1,000 trivial runs, ${machine === 'host' ? 'unisolated' : 'sandboxed'}`, rate, 'runs/s', {
      [`bare ${program}`]: floor,
      promptfoo: peer,
    });
  }
}

async function launch({ api, databaseUrl }: Server): Promise<void> {
  const sql = postgres(databaseUrl, { onnotice() {} });
  const agents = Array.from({ length: 10 }, (_, n) => ({ key: `agent-${n}`, command: 'cat' }));
  const times = [];
  let id = '';
  for (let round = 0; round < 3; round++) {
    times.push(
      await timed(
        async () =>
          ({ id } = await api('POST /experiments', { concurrency: 1, tasks: tasksOf(1_000), agents })),
      ),
    );
    assert.equal((await api('POST /experiments/:id/cancel', { id })).total, 10_000);
  }
  await sql`create table floor (like runs including all)`;
  const [{ rows }] =
    await sql`select json_agg(json_strip_nulls(to_json(runs)))::text as rows from runs where experiment_id = ${id}`;
  const inserts = [];
  for (let round = 0; round < 3; round++) {
    await sql`truncate floor`;
    inserts.push(
      await timed(
        () => sql`insert into floor select * from json_populate_recordset(null::floor, ${rows}::text::json)`,
      ),
    );
  }
  await sql.end();
  report('Launch of 10,000 runs', quantile(times, 0.5), 'ms', { 'one insert': quantile(inserts, 0.5) });
}

export default async function (server: Server): Promise<void> {
  await throughput(server);
  await launch(server);
}
