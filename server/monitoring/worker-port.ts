import { once } from 'node:events';
import { createServer } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import type { App } from '$lib/server/platform/app';
import type { RunningWorker } from '../../workers/worker';
import { probeRoutes } from './probes';

/** Stays open until the process ends, so that a drain can be watched. */
export async function serveWorkerPort(app: App, worker: RunningWorker, port: number): Promise<void> {
  const scrape = app.config.metricsToken ? (await import('./metrics')).workerMetrics(app, worker) : undefined;
  const listener = getRequestListener(probeRoutes(app, scrape).fetch, { overrideGlobalObjects: false });
  const server = createServer((request, response) => void listener(request, response));
  await once(server.listen({ port, host: app.config.host }), 'listening');
}
