import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import type { Client } from '$lib/sdk/client';

export const SERVICE_KEY = 'service-key-0123456789';
export const finished = (answer: string, more = {}) => ({
  kind: 'finished',
  answer,
  durationMs: 120,
  ...more,
});

export interface Dispatch {
  workflow: string;
  run: string;
  task: { key: string; prompt: string };
  attempt: number;
  files: { path: string; base64: string }[];
}

export interface ServedRun {
  dispatch: Dispatch;
  events: unknown[];
  ending: object | null;
}

/** A workflow service on loopback whose every answer a test can change. The caller closes it. */
export async function startService(names = ['shout']) {
  const service = {
    workflows: names.map((name) => ({ name, version: '1' })),
    /** By workflow. */
    refusals: new Map<string, { reason: string; repair?: string }>(),
    runs: new Map<string, ServedRun>(),
    /** Each call, as its method and path. */
    calls: [] as string[],
    /** Awaited before each answer. A status replaces the answer, and `cut` the connection. */
    before: (_call: string): unknown => undefined,
    start: (run: ServedRun): unknown => (run.ending = finished(run.dispatch.task.prompt.toUpperCase())),
    ruling: { stands: 'reported', note: 'The first answer came from a stale cache.' },
  };

  function answer(call: string, after: number, body: Dispatch): [number, object] {
    const [, kind, id = '', act] = call.split('/');
    if (kind === 'workflows') return [200, { workflows: service.workflows }];
    const refusal = service.refusals.get(body.workflow);
    if (kind === 'arms') return [200, { accepted: !refusal, ...refusal }];
    if (call.startsWith('PUT') && !service.runs.has(id)) {
      service.runs.set(id, { dispatch: body, events: [], ending: null });
      service.start(service.runs.get(id)!);
    }
    const run = service.runs.get(id);
    if (!run) return [410, {}];
    if (act === 'resolve') return [200, service.ruling];
    if (act === 'cancel') run.ending ??= { kind: 'cancelled' };
    return [200, { events: run.events.slice(after), ending: run.ending }];
  }

  const server = createServer(async (request, response) => {
    const url = new URL(request.url!, 'http://service');
    const call = `${request.method} ${url.pathname}`;
    const body = (await json(request).catch(() => ({}))) as Dispatch;
    service.calls.push(call);
    const forced =
      request.headers.authorization === `Bearer ${SERVICE_KEY}` ? await service.before(call) : 401;
    const [status, result] =
      typeof forced === 'number'
        ? [forced, { error: `No, says ${request.headers.authorization}` }]
        : answer(call, Number(url.searchParams.get('after')), body);
    if (forced === 'cut') response.destroy();
    else response.writeHead(status).end(JSON.stringify(result));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return Object.assign(service, {
    url,
    connect: (api: Client, key: string) =>
      api('POST /connections', { provider: 'workflow-service', key, baseUrl: url, apiKey: SERVICE_KEY }),
    runOf: (runId: string) => [...service.runs.values()].findLast(({ dispatch }) => dispatch.run === runId)!,
    close: () => void server.close().closeAllConnections(),
  });
}
