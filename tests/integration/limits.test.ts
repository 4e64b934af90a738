import { once } from 'node:events';
import { request as httpRequest, type IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { sql } from 'drizzle-orm';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { DB_CONNECTIONS, LIMITS } from '$lib/domain/limits';
import { createClient } from '$lib/sdk/client';
import { createToken } from '$lib/server/access/tokens';
import { documentOf, newActor } from '../fixtures/engine';
import { connect, next } from '../fixtures/sockets';
import { startInstance, type Instance } from '../support/instance';

let instance: Instance;
beforeAll(async () => {
  instance = await startInstance({ env: { NODE_OPTIONS: '--max-old-space-size=512' } });
});
afterEach(async () => expect((await fetch(`${instance.url}/healthz`)).status).toBe(200));
afterAll(() => instance.close());

async function newProject(url = instance.url) {
  const { token } = await createToken(instance.app.db, await newActor(instance.app));
  return { token, api: createClient({ url, token }) };
}

async function post(path: string, body: BodyInit, headers = {}) {
  const response = await fetch(instance.url + path, {
    method: 'POST',
    body,
    headers: { authorization: `Bearer ${instance.token}`, ...headers },
  });
  return `${response.status} ${await response.text()}`;
}

test('a body that declares too much is refused before it is sent', async () => {
  for (const [path, bytes, limit] of [
    ['/api/v1/experiments', LIMITS.jsonBodyBytes, '128 MiB'],
    ['/api/2.0/mlflow/runs/log-batch', LIMITS.jsonBodyBytes, '128 MiB'],
    ['/v1/traces', LIMITS.jsonBodyBytes, '32 MiB'],
    ['/api/v1/files', LIMITS.fileBytes, '2 GiB'],
    ['/api/v1/imports', LIMITS.fileBytes, '2 GiB'],
    ['/api/v1/archives', LIMITS.fileBytes, '8 GiB'],
  ] as const) {
    const headers = { authorization: `Bearer ${instance.token}`, 'content-length': 10 * bytes };
    const request = httpRequest(instance.url + path, { method: 'POST', headers }).on('error', () => {});
    request.flushHeaders();
    const [response] = (await once(request, 'response')) as [IncomingMessage];
    expect([response.statusCode, JSON.stringify(await json(response))]).toEqual([
      413,
      expect.stringContaining(limit),
    ]);
    request.destroy();
  }
});

test('JSON that would fill the memory is refused unparsed', async () => {
  const many = `{"tasks":[${'{},'.repeat(LIMITS.jsonValues)}{}]}`;
  expect(await post('/api/v1/experiments', many)).toMatch(/^413 .*10,000,000 values/);
  expect(await post('/api/v1/experiments', `{"a":${'['.repeat(2 ** 23)}`)).toMatch(/^413 .*64 levels/);
  const bomb = Buffer.concat(Array(100).fill(gzipSync(Buffer.alloc(2 ** 24, ' '))));
  expect(await post('/v1/traces', bomb, { 'content-encoding': 'gzip' })).toMatch(/^413 .*32 MiB/);
});

test('marks inside long strings count as text', async () => {
  const prompt = '[{,\\"'.repeat(50_000) + '\\';
  const tasks = Array.from({ length: 5 }, (_, n) => ({ key: `t${n}`, prompt }));
  expect(await instance.api('POST /experiments', documentOf(0, 'true', { tasks }))).toMatchObject({
    total: 5,
  });
});

test('a long list of wrong items is refused for its first faults', async () => {
  for (const [path, name, item] of [
    ['/api/v1/experiments', 'tasks', '{}'],
    ['/api/v1/experiments', 'tasks', '""'],
    ['/api/v1/trees/missing', 'hashes', '""'],
    ['/api/v1/trees/missing', 'hashes', '1'],
    ['/api/2.0/mlflow/runs/log-batch', 'params', '{}'],
  ]) {
    const body = `{"run_id":"x","${name}":[${`${item},`.repeat(2_000_000)}${item}]}`;
    expect(await post(path!, body), `${path} ${item}`).toMatch(new RegExp(`^4(00|13|22) .*${name}`));
  }
});

test('a launch far past the limit on runs names it', async () => {
  const launch = instance.api('POST /experiments', documentOf(5_000, 'cat', { repeats: 1_000 }));
  await expect(launch).rejects.toThrow('at most 250,000 runs');
});

test('past its rate a token is told when to return, the client waits and loses nothing, and others go on', async () => {
  const { url } = await instance.addWeb({ CROSSRUN_REQUEST_RATE: '10' });
  const [{ token, api }, other] = [await newProject(url), await newProject(url)];
  const flood = (path: string, init?: RequestInit) =>
    Promise.all(
      Array.from({ length: 150 }, () =>
        fetch(url + path, { headers: { authorization: `Bearer ${token}` }, ...init }),
      ),
    );
  for (const answers of [
    await flood('/api/v1/me'),
    await flood('/api/2.0/mlflow/experiments/get?experiment_id=x'),
    await flood('/v1/traces', { method: 'POST', body: '{}' }),
  ]) {
    const refused = answers.find(({ status }) => status === 429);
    expect(refused?.headers.get('retry-after'), answers[0]?.url).toBe('1');
    expect(await refused?.text()).toContain('at most 10 requests a second');
  }
  async function* stream() {
    yield await Promise.resolve(Buffer.from('sent once'));
  }
  const [upload] = await Promise.all([
    api('POST /files', { body: stream() }),
    other.api('GET /me', {}),
    ...Array.from({ length: 15 }, (_, n) => api('POST /tasks', { key: `t${n}`, content: { prompt: 'p' } })),
  ]);
  expect(upload).toMatchObject({ size: 9 });
  expect(await api('GET /tasks', {})).toMatchObject({ total: 15 });
});

test('an address that keeps sending wrong tokens is slowed, but not its valid token nor another address', async () => {
  const ask = (token: string, address: string) =>
    fetch(`${instance.url}/api/v1/me`, {
      headers: { authorization: `Bearer ${token}`, 'x-forwarded-for': address },
    });
  expect((await ask(instance.token, '192.0.2.1')).status).toBe(200);
  let refused: Response | undefined;
  for (let round = 0; round < 100 && !refused; round++) {
    const answers = await Promise.all(Array.from({ length: 200 }, () => ask('wrong', '192.0.2.1')));
    refused = answers.find(({ status }) => status === 429);
  }
  expect(refused?.headers.get('retry-after')).toBe('1');
  expect((await ask(instance.token, '192.0.2.1')).status).toBe(200);
  expect((await ask('wrong', '192.0.2.2')).status).toBe(401);
});

test('a socket follows a limited number of streams, and a token is present in a limited number of tabs', async () => {
  const { token, api } = await newProject();
  const { id } = await api(
    'POST /experiments',
    documentOf(LIMITS.socketStreams + 1, 'sleep 600', { concurrency: 1 }),
  );
  const { items } = await api('GET /experiments/:id/runs', { id, limit: 1000 });
  const sockets = await Promise.all(
    Array.from({ length: LIMITS.presentSockets + 1 }, () => connect(instance.url, token)),
  );
  const refusals = async (asked: Promise<{ error?: { message: string } }>[]) =>
    (await Promise.all(asked)).flatMap(({ error }) => error?.message ?? []);
  expect(
    await refusals(items.map((run) => sockets[0]!.emitWithAck('subscribe', { stream: `run:${run.id}` }))),
  ).toEqual([expect.stringContaining('at most 200 streams')]);
  expect(await refusals(sockets.map((one) => one.emitWithAck('here', { tab: 'a', path: '/labs' })))).toEqual([
    expect.stringContaining('at most 100 tabs'),
  ]);
});

test("a project whose queries all hang leaves the database to another's page, and to its own viewers", async () => {
  const [busy, calm] = [await newProject(), await newProject()];
  const parked = documentOf(1, 'sleep 600');
  const [held, watched] = [
    await busy.api('POST /experiments', parked),
    await calm.api('POST /experiments', parked),
  ];
  const viewer = await connect(instance.url, calm.token);
  await viewer.emitWithAck('subscribe', { stream: `experiment:${watched.id}`, since: watched.version });
  let concurrency = 0;
  viewer.on('frame', (frame) => (concurrency = frame.experiment.concurrency));
  const { db } = instance.app;
  const waiting = sql`select 1 from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`;

  let flood: Promise<unknown> | undefined;
  await db.transaction(async (tx) => {
    await tx.execute(sql`select from experiments where id = ${held.id} for update`);
    flood = Promise.all(
      Array.from({ length: 50 }, () => busy.api('PATCH /experiments/:id', { id: held.id, concurrency: 2 })),
    );
    await expect
      .poll(async () => (await db.execute(waiting)).length)
      .toBeGreaterThanOrEqual(DB_CONNECTIONS.requests);
    await calm.api('PATCH /experiments/:id', { id: watched.id, concurrency: 7 });
    await expect.poll(() => concurrency).toBe(7);
    const own = await connect(instance.url, busy.token);
    const frame = next(own, 'frame');
    own.emit('subscribe', { stream: `experiment:${held.id}`, since: 0 });
    expect(await frame).toMatchObject({ experiment: { id: held.id } });
  });
  await flood;
});
