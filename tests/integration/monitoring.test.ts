import { sql } from 'drizzle-orm';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { createClient } from '$lib/sdk/client';
import { ensureCliToken } from '$lib/server/access/first-run';
import { openApp, type App } from '$lib/server/platform/app';
import { createLog } from '$lib/server/platform/log';
import { createApi } from '../../server/http/api';
import { privateDatabaseUrl, startPostgres } from '../../server/local/postgres';
import { privateRedisUrl, startRedis } from '../../server/local/redis';
import type { Kept } from '../../server/local/service';
import { claimAll, documentOf } from '../fixtures/engine';
import { connect } from '../fixtures/sockets';
import { configOf, scratchDir, testEnv } from '../support/app';
import { RoleProcess } from '../support/instance';
import { freePort } from '../support/port';

const METRICS_TOKEN = 'a-token-for-tests-alone';
/** Of its own, so that they can be stopped. */
const servers = {} as Record<'PostgreSQL' | 'Redis', Kept>;
let dir: string;
let app: App;
let web: RoleProcess;
let worker: RoleProcess;
let workerUrl: string;
let token: string;

async function startServer(name: keyof typeof servers) {
  servers[name] = await (name === 'Redis' ? startRedis(dir) : startPostgres(dir, { fsync: 'off' }));
  await servers[name].ready;
}

beforeAll(async () => {
  dir = scratchDir();
  await Promise.all([startServer('PostgreSQL'), startServer('Redis')]);
  const workerPort = await freePort();
  const env = {
    ...(await testEnv()),
    DATABASE_URL: privateDatabaseUrl(dir),
    REDIS_URL: privateRedisUrl(dir),
    CROSSRUN_METRICS_TOKEN: METRICS_TOKEN,
    CROSSRUN_WORKER_PORT: String(workerPort),
  };
  workerUrl = `http://127.0.0.1:${workerPort}`;
  web = await new RoleProcess('web', { ...env, CROSSRUN_LOG: 'info' }).start();
  worker = new RoleProcess('worker', { ...env, CROSSRUN_LOG: 'silent' });
  app = await openApp({ ...configOf(env), logLevel: 'silent', leaseSeconds: 0 });
  token = await ensureCliToken(app);
});
afterAll(async () => {
  await Promise.all([web?.kill(), worker?.kill(), app?.close()]);
  await Promise.all(Object.values(servers).map((server) => server.stop()));
});

const get = (url: string, bearer?: string, headers = {}) =>
  fetch(url, { headers: { ...headers, ...(bearer && { authorization: `Bearer ${bearer}` }) } });
const scrape = async (url: string) => (await (await get(`${url}/metrics`, METRICS_TOKEN)).text()).split('\n');
const logLines = () =>
  web.output.split('\n').flatMap((line) => (line.startsWith('{') ? [JSON.parse(line)] : []));

test('both roles give their metrics to the token alone, and name nothing of a project', async () => {
  const api = createClient({ url: web.url, token });
  const { id } = await api('POST /experiments', documentOf(3, 'sleep 600', { concurrency: 1 }));
  await claimAll(app, id);
  await worker.start();
  await connect(web.url, token);
  await expect
    .poll(() => scrape(workerUrl))
    .toEqual(
      expect.arrayContaining([
        'crossrun_leases_lost_total 1',
        'crossrun_worker_trials{machine="sandbox"} 1',
        'crossrun_worker_capacity{machine="sandbox"} 64',
        'crossrun_worker_capacity{machine="host"} 0',
        expect.stringMatching(/^process_resident_memory_bytes \d+/),
      ]),
    );
  await api('GET /experiments/:id', { id });
  await expect
    .poll(() => scrape(web.url))
    .toEqual(
      expect.arrayContaining([
        'crossrun_queued_runs{machine="sandbox"} 2',
        'crossrun_runs{status="running"} 1',
        'crossrun_workers{state="serving"} 1',
        'crossrun_sockets 1',
        'crossrun_request_duration_seconds_count{method="GET",route="/api/v1/experiments/:id",status="200"} 1',
      ]),
    );
  expect((await scrape(web.url)).join()).not.toContain(id);
  await api('POST /experiments/:id/cancel', { id });
  for (const url of [web.url, workerUrl])
    for (const bearer of [undefined, token]) expect((await get(`${url}/metrics`, bearer)).status).toBe(401);
  const unset = createApi({ ...app, config: { ...app.config, metricsToken: undefined } });
  expect((await unset.request('/metrics', { headers: { authorization: `Bearer ${token}` } })).status).toBe(
    404,
  );
});

test('a refused or failed request is one line, with ids and without secrets', async () => {
  const id = '0'.repeat(20);
  const refused = await get(`${web.url}/api/v1/runs/${id}?q=in-the-query`, token, {
    'x-request-id': 'from-the-proxy',
  });
  expect(refused.headers.get('x-request-id')).toBe('from-the-proxy');
  await get(`${web.url}/api/auth/invitations/${'s'.repeat(20)}`);
  await app.db.execute(sql`alter table experiments add constraint broken check (false) not valid`);
  onTestFinished(
    async () => void (await app.db.execute(sql`alter table experiments drop constraint broken`)),
  );
  await expect(
    createClient({ url: web.url, token })('POST /experiments', documentOf(1, 'cat', { name: 'in-the-body' })),
  ).rejects.toMatchObject({ code: 'internal' });

  const who = { projectId: expect.any(String), userId: expect.any(String), tokenId: expect.any(String) };
  await expect
    .poll(() => logLines().slice(-3))
    .toMatchObject([
      {
        level: 'info',
        requestId: 'from-the-proxy',
        route: '/api/v1/runs/:id',
        ids: [id],
        status: 404,
        code: 'not_found',
        ...who,
      },
      { level: 'info', route: '/api/auth/invitations/:secret', ids: [], address: '127.0.0.1' },
      {
        level: 'error',
        method: 'POST',
        status: 500,
        err: { message: expect.stringContaining('"broken"'), stack: expect.stringContaining(' at ') },
        ...who,
      },
    ]);
  for (const secret of [token, 'in-the-query', 'in-the-body', 's'.repeat(20)])
    expect(web.output).not.toContain(secret);
});

test('a failed query that is logged anywhere keeps its parameters out', async () => {
  let written = '';
  const log = createLog('info', { write: (line) => void (written += line) });
  await app.db.execute(sql`select ${'a parameter'} from nowhere`).catch((error: unknown) => log.error(error));
  expect(JSON.parse(written).msg).toContain('"nowhere" does not exist');
  expect(written).not.toContain('a parameter');
});

test.for(['Redis', 'PostgreSQL'] as const)('neither role is ready while %s is stopped', async (name) => {
  const health = () =>
    Promise.all(
      [web.url, workerUrl].map(async (url) => {
        const answer = await get(`${url}/healthz`);
        return [answer.status, (await answer.json()).error?.message];
      }),
    );
  const both = (status: number, message?: string) => Array(2).fill([status, message]);
  await expect.poll(health).toEqual(both(200));
  await servers[name].stop();
  await expect.poll(health).toEqual(both(503, `${name} cannot be reached.`));
  expect(await scrape(web.url)).toContain(`crossrun_store_up{store="${name.toLowerCase()}"} 0`);
  await startServer(name);
  await expect.poll(health).toEqual(both(200));
});
