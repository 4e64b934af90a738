import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname } from 'node:path';
import { Socket } from 'socket.io';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { REFUSAL_STATUS, type RefusalCode } from '$lib/domain/refusal';
import { createClient } from '$lib/sdk/client';
import { packagePath } from '$lib/server/platform/package-path';
import { createApi } from '../../server/http/api';
import { attachSockets } from '../../server/realtime/host';
import { connect } from '../fixtures/sockets';
import { checkEntry, openWorld, readEntries, routeOf, type Send, type World } from '../support/access';

const entries = await readEntries();
let world: World;
beforeAll(async () => void (world = await openWorld()));
afterAll(() => world.close());

function httpRoutes() {
  return createApi(world.app)
    .routes.filter(({ method, path }) => !(method === 'ALL' && path.endsWith('*')))
    .map(({ method, path }) =>
      path.startsWith('/api/v1/') ? `${method} ${path.slice('/api/v1'.length)}` : `http ${method} ${path}`,
    );
}

function pageRoutes() {
  return readdirSync(packagePath('src/routes'), { recursive: true, encoding: 'utf8' })
    .filter((file) => /(^|\/)\+(page|server)\b/.test(file))
    .map((file) => dirname(`/${file}`).replace(/\/\(.*?\)/g, ''))
    .map((path) => `page ${path || '/'}`);
}

/** What a host listens for on a new socket. */
async function socketEvents() {
  const listened = vi.spyOn(Socket.prototype, 'on');
  const server = createServer();
  const sockets = await attachSockets(world.app, server);
  onTestFinished(() => sockets.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  await connect(`http://127.0.0.1:${(server.address() as AddressInfo).port}`, world.token);
  const events = listened.mock.calls.map(([event]) => event as string);
  listened.mockRestore();
  return events.filter((event) => !/^(disconnect|error)/.test(event)).map((event) => `socket ${event}`);
}

test('every route has an entry in tests/access, and every entry a route', async () => {
  const routes = new Set([...httpRoutes(), ...pageRoutes(), ...(await socketEvents())]);
  const listed = new Set(entries.map(([key]) => routeOf(key)));
  expect({
    withoutEntry: [...routes].filter((route) => !listed.has(route)),
    withoutRoute: [...listed].filter((route) => !routes.has(route)),
  }).toEqual({ withoutEntry: [], withoutRoute: [] });
});

/** A `body` is sent as it is, and the rest as the query or as JSON. */
function overHttp(route: string, by?: 'browser'): Send {
  const [method = '', pattern = ''] = route.replace(/^http /, '').split(' ');
  return async (input, caller, project) => {
    const { body, ...rest } = input as Record<string, string>;
    const path = pattern.replace(/:(\w+)(\{.*?\})?/g, (_, name) => {
      const value = rest[name] ?? '';
      Reflect.deleteProperty(rest, name);
      return encodeURIComponent(value);
    });
    const inQuery = body !== undefined || /GET|DELETE/.test(method);
    const pairs = Object.entries(rest).flatMap(([name, value]) => [value].flat().map((one) => [name, one]));
    const url = `${world.url}${route.startsWith('http') ? '' : '/api/v1'}${path}`;
    const response = await fetch(inQuery ? `${url}?${new URLSearchParams(pairs)}` : url, {
      method,
      redirect: 'manual',
      body: inQuery ? body : JSON.stringify(rest),
      headers: {
        origin: world.url,
        ...(!inQuery && { 'content-type': 'application/json' }),
        ...(caller && (by ? { cookie: caller.cookie } : { authorization: `Bearer ${caller.token}` })),
        ...(project && { 'x-crossrun-project': project }),
      },
    });
    return { status: response.status, text: await response.text() };
  };
}

function overSocket(route: string): Send {
  return async (input, caller, project) => {
    const answer: { error?: { code: RefusalCode } } = await connect(world.url, undefined, {
      auth: { token: caller?.token, project },
    }).then(
      (socket) => socket.emitWithAck(route.replace('socket ', ''), input),
      (refusal) => ({ error: refusal.data }),
    );
    return { status: answer.error ? REFUSAL_STATUS[answer.error.code] : 200, text: JSON.stringify(answer) };
  };
}

/** The example computes for minutes, which would slow every later test. */
async function cancelExamples() {
  for (const { token } of [world.callers.find(({ role }) => role === 'admin')!, world.outsider]) {
    const api = createClient({ url: world.url, token });
    const { items } = await api('GET /experiments', { q: 'Route planning' });
    for (const { id } of items) await api('POST /experiments/:id/cancel', { id });
  }
}

// Pages need their build, so the browser tests try them.
for (const [key, entry] of entries.filter(([key]) => !key.startsWith('page '))) {
  const route = routeOf(key);
  test(key, async () => {
    await checkEntry(
      world,
      entry,
      route.startsWith('socket ') ? overSocket(route) : overHttp(route, entry[2]),
    );
    if (route === 'POST /examples') await cancelExamples();
  });
}
