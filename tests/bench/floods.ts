// From a change in one project until its viewer has it, while another project floods the same web process.
// The flood comes from this file run as a process of its own, so that it does not delay the viewer's clock.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { io } from 'socket.io-client';
import { createClient } from '$lib/sdk/client';
import { createToken } from '$lib/server/access/tokens';
import { addMember, createProject } from '$lib/server/access/projects';
import { openDb } from '$lib/server/platform/db';
import { quantile, report, timed } from './measure';
import type { Server } from './server';
import { connectTo } from './tracker';

export const PARKED = {
  concurrency: 1,
  tasks: [{ key: 'one', prompt: 'p' }],
  agents: [{ key: 'sleeps', command: 'sleep 3600' }],
};
const CHANGES = 40;
const SENDERS = 200;
const LONGEST_FLOOD_MS = 120_000;
const KINDS = ['ingest', 'launches', 'subscriptions', 'slow reads'] as const;

/** Gives what each sender repeats. */
async function floodOf(
  kind: string,
  url: string,
  token: string,
  large: string,
): Promise<() => Promise<unknown>> {
  const api = createClient({ url, token });
  const { send, bytes } = connectTo(url, token);
  if (kind === 'launches') return () => api('POST /experiments', { ...PARKED, repeats: 1_000 });
  if (kind === 'slow reads') return () => send(`/api/v1/experiments/${large}/runs?limit=1000`);
  if (kind === 'subscriptions') {
    return async () => {
      const socket = io(url, { transports: ['websocket'], auth: { token }, forceNew: true });
      socket.emit('subscribe', { stream: `experiment:${large}`, since: 0 });
      await new Promise((framed) => socket.once('frame', framed));
      socket.close();
    };
  }
  const metrics = Array.from({ length: 1_000 }, (_, step) => ({
    key: 'loss',
    value: step,
    timestamp: 1,
    step,
  }));
  const batch = bytes({ run_id: (await api('POST /tracked-runs', {})).id, metrics });
  return () => send('/api/2.0/mlflow/runs/log-batch', batch);
}

export async function floods({ api, url, token, databaseUrl }: Server) {
  const db = openDb(databaseUrl);
  const projectId = await createProject(db, 'Busy');
  const member = { name: 'Busy', role: 'admin' } as const;
  const userId = await addMember(db, projectId, { ...member, email: 'busy@example.test' });
  const busy = (await createToken(db, { ...member, projectId, userId })).token;
  await db.$client.end();
  const tasks = ['a', 'b'].map((key) => ({ key, prompt: 'p' }));
  const large = await createClient({ url, token: busy })('POST /experiments', {
    ...PARKED,
    tasks,
    repeats: 1_000,
  });

  const { id } = await api('POST /experiments', PARKED);
  const viewer = io(url, { transports: ['websocket'], auth: { token }, forceNew: true });
  await viewer.emitWithAck('subscribe', { stream: `experiment:${id}` });
  let changes = 0;
  async function delay() {
    const times = [];
    while (times.length < CHANGES) {
      const name = `Change ${++changes}`;
      const seen = new Promise((see) =>
        viewer.on('frame', (frame) => frame.experiment.name === name && see(0)),
      );
      times.push(await timed(() => Promise.all([api('PATCH /experiments/:id', { id, name }), seen])));
      viewer.off('frame');
      await sleep(100);
    }
    return quantile(times, 0.95);
  }

  const calm = await delay();
  report('A change until its viewer has it, p95', calm, 'ms');
  for (const kind of KINDS) {
    const flood = fork(fileURLToPath(import.meta.url), [kind, url, busy, large.id]);
    const ended = once(flood, 'exit');
    await once(flood, 'message');
    report(`The same beside ${SENDERS} senders of ${kind}`, await delay(), 'ms', { calm });
    if (flood.exitCode !== null) throw new Error(`The flood of ${kind} ended early.`);
    flood.send('stop');
    await ended;
  }
  viewer.close();
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const request = await floodOf(...(process.argv.slice(2) as [string, string, string, string]));
  const stop = AbortSignal.timeout(LONGEST_FLOOD_MS);
  let isStopped = false;
  process.on('message', () => (isStopped = true));
  const senders = Array.from({ length: SENDERS }, async () => {
    while (!isStopped && !stop.aborted) await request();
  });
  await sleep(1_000);
  process.send?.('flooding');
  await Promise.all(senders);
  process.exit(0);
}
