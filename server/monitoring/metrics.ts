// Loaded only when CROSSRUN_METRICS_TOKEN is set. No label holds a name or an id.
import type { Server } from 'node:http';
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import { MACHINE_KINDS } from '$lib/protocol/machines';
import type { App } from '$lib/server/platform/app';
import { readFigures, type Figures } from '$lib/server/workers/figures';
import { trialsOf } from '$lib/server/workers/registry';
import type { RunningWorker } from '../../workers/worker';
import { checkStores } from './readiness';
import type { TimeRequest } from './requests';

/** Answers Prometheus's text. */
export type Scrape = () => Promise<Response>;

const LATENCY_BUCKETS = [0.005, 0.025, 0.1, 0.5, 2.5, 10];

const INSTANCE_GAUGES: Record<keyof Figures, [name: string, label: string, help: string]> = {
  queued: [
    'crossrun_queued_runs',
    'machine',
    'Runs that wait for a worker or a slot, in the whole instance.',
  ],
  runs: ['crossrun_runs', 'status', 'Runs by status, in the whole instance.'],
  workers: ['crossrun_workers', 'state', 'Workers by state, in the whole instance.'],
};

/** `refresh` sets the gauges of one role, and is told whether the database answers. */
function scraper(app: App, registry: Registry, refresh: (hasDatabase: boolean) => unknown): Scrape {
  collectDefaultMetrics({ register: registry });
  const up = gauge(registry, 'crossrun_store_up', 'store', 'Whether this process reaches the store.');
  return async () => {
    const stores = await checkStores(app);
    for (const [store, isUp] of Object.entries(stores)) up.labels(store.toLowerCase()).set(Number(isUp));
    await refresh(stores.PostgreSQL);
    return new Response(await registry.metrics(), { headers: { 'content-type': registry.contentType } });
  };
}

function gauge(registry: Registry, name: string, label: string | undefined, help: string): Gauge {
  return new Gauge({ name, help, labelNames: label ? [label] : [], registers: [registry] });
}

export function webMetrics(app: App, server: Server): { scrape: Scrape; time: TimeRequest } {
  const registry = new Registry();
  const sockets = gauge(registry, 'crossrun_sockets', undefined, 'Sockets that are open to this process.');
  server.on('upgrade', (_, socket) => {
    sockets.inc();
    socket.once('close', () => sockets.dec());
  });
  const latency = new Histogram({
    name: 'crossrun_request_duration_seconds',
    help: 'Time until the answer begins.',
    labelNames: ['method', 'route', 'status'],
    buckets: LATENCY_BUCKETS,
    registers: [registry],
  });
  const gauges = Object.entries(INSTANCE_GAUGES).map(
    ([key, about]) => [key as keyof Figures, gauge(registry, ...about)] as const,
  );
  return {
    time: (method, route, status, seconds) => latency.observe({ method, route, status }, seconds),
    scrape: scraper(app, registry, async (hasDatabase) => {
      const figures = hasDatabase ? await readFigures(app.db) : undefined;
      for (const [key, one] of gauges) {
        one.reset();
        for (const [label, value] of Object.entries(figures?.[key] ?? {})) one.labels(label).set(value);
      }
    }),
  };
}

export function workerMetrics(app: App, worker: RunningWorker): Scrape {
  const registry = new Registry();
  const inHand = gauge(registry, 'crossrun_worker_trials', 'machine', 'Trials that this worker has in hand.');
  const capacity = gauge(
    registry,
    'crossrun_worker_capacity',
    'machine',
    'Trials that this worker takes at once.',
  );
  const lost = new Counter({
    name: 'crossrun_leases_lost_total',
    help: 'Trials that this worker ended because their own worker had gone silent.',
    registers: [registry],
  });
  return scraper(app, registry, () => {
    const { load, machines, leasesLost } = worker.figures();
    for (const kind of MACHINE_KINDS) {
      inHand.labels(kind).set(trialsOf({ load }, kind));
      capacity.labels(kind).set(machines[kind] === null ? app.config.capacity : 0);
    }
    lost.reset();
    lost.inc(leasesLost);
  });
}
