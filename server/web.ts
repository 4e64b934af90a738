import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { pathToFileURL } from 'node:url';
import { getRequestListener } from '@hono/node-server';
import { provideHost } from '$lib/protocol/in-process';
import type { App } from '$lib/server/platform/app';
import { packagePath } from '$lib/server/platform/package-path';
import { drainer } from './http/drain';
import { createApi } from './http/api';
import { attachSockets } from './realtime/host';

export type Middleware = (request: IncomingMessage, response: ServerResponse, next: () => void) => unknown;

const API_PATH = /^\/(api\/|v1\/|healthz\b|metrics$)/;

async function builtPages(): Promise<Middleware> {
  // Without it the adapter takes every request for https.
  process.env.PROTOCOL_HEADER = 'x-forwarded-proto';
  const built = (await import(
    /* @vite-ignore */ pathToFileURL(packagePath('build/pages/handler.js')).href
  )) as { handler: Middleware };
  return built.handler;
}

/** Serves the API, the sockets and the pages on one port. */
export async function startWeb(
  app: App,
  loadPages: (server: Server) => Promise<Middleware> = builtPages,
): Promise<{ close(): Promise<void> }> {
  // An upload may take long, and a proxy's idle connection should not be closed under it.
  const server = createServer({ requestTimeout: 0, keepAliveTimeout: 65_000 });
  const drain = drainer(server);
  const metrics = app.config.metricsToken
    ? (await import('./monitoring/metrics')).webMetrics(app, server)
    : undefined;
  const api = createApi(app, metrics);
  provideHost({ api: api.fetch, instanceId: app.instanceId });
  const serveApi = getRequestListener(api.fetch);
  let pages: Promise<Middleware> | undefined;

  async function servePage(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.headers['x-forwarded-proto'] !== 'https') request.headers['x-forwarded-proto'] = 'http';
    const handler = await (pages ??= loadPages(server));
    const started = performance.now();
    await handler(request, response, () => response.writeHead(404).end());
    metrics?.time(request.method ?? '', 'page', response.statusCode, (performance.now() - started) / 1000);
  }

  server.on('request', (request, response) => {
    (API_PATH.test(request.url ?? '') ? serveApi : servePage)(request, response).catch((error: unknown) => {
      app.log.error(error);
      if (!response.headersSent) response.writeHead(500);
      response.end('The pages could not be served. The server log has the details.');
    });
  });
  const sockets = await attachSockets(app, server);
  try {
    await once(server.listen({ port: app.config.port, host: app.config.host, backlog: 4096 }), 'listening');
  } catch (error) {
    await sockets.close();
    throw error;
  }
  // The API answers meanwhile. If this fails, the first request for a page reports it.
  (pages ??= loadPages(server)).catch(() => {});
  return { close: () => drain(sockets.close(), app.config.graceSeconds) };
}
