import { startWorker } from '../../workers/worker';
import { checkPort } from '../local/port';
import { runRole } from './role';

export function runWorker(): Promise<void> {
  return runRole({
    // A frozen worker's locks go when its leases do.
    adjust: ({ leaseSeconds }) => ({ idleSeconds: leaseSeconds }),
    async prepare({ host, workerPort }) {
      if (workerPort) await checkPort({ host, port: workerPort }, 'CROSSRUN_WORKER_PORT');
    },
    async start(app) {
      const { workerPort } = app.config;
      const worker = await startWorker(app);
      if (workerPort)
        await (await import('../monitoring/worker-port')).serveWorkerPort(app, worker, workerPort);
      return worker;
    },
  });
}
