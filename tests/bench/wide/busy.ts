import assert from 'node:assert/strict';
import { io } from 'socket.io-client';
import { followExperiment } from '$lib/sdk/follow';
import { numberedTasks } from '../../fixtures/results';
import type { Server } from '../server';
import { agentsThat, EVENTS } from './fill';

const VIEWERS = 100;

/** Works while an experiment finishes about eight runs a second, and viewers follow it and the project. */
export async function whileBusy(server: Server, work: () => Promise<void>): Promise<void> {
  const { api, url, token } = server;
  const { project } = await api('GET /me', {});
  const { id } = await api('POST /experiments', {
    name: 'Busy',
    machine: 'host',
    concurrency: 4,
    repeats: 100,
    tasks: numberedTasks(25),
    agents: agentsThat('slow', EVENTS, 'sleep 0.5'),
  });
  const told = new Set<number>();
  const viewers = Array.from({ length: VIEWERS }, (_, viewer) =>
    io(url, { transports: ['websocket'], auth: { token }, forceNew: true }).on('frame', ({ from }) => {
      if (from > 0) told.add(viewer);
    }),
  );
  try {
    for (const socket of viewers)
      for (const stream of [`experiment:${id}`, `project:${project.id}`])
        assert.equal((await socket.emitWithAck('subscribe', { stream })).ok, true);
    await work();
    assert.equal(told.size, VIEWERS);
    assert.notEqual((await api('GET /experiments/:id', { id })).status, 'complete');
  } finally {
    for (const socket of viewers) socket.close();
    await followExperiment(server, await api('POST /experiments/:id/cancel', { id }), {});
    await api('DELETE /experiments/:id', { id });
  }
}
