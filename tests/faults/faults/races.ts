import { setTimeout as sleep } from 'node:timers/promises';
import { isActive } from '$lib/domain/status';
import { insist, isFinal, until } from '../rig/patience';
import { LEASE_MS } from '../rig/stack';
import type { Fault, Scene } from './fault';

const RUNS = 12;

/** Undefined if it lost the race, and was refused. */
const attempt = <T>(request: () => Promise<T>) =>
  insist(request).catch((error: unknown) => {
    if (!isFinal(error)) throw error;
  });

/** An experiment of the race's own, whose runs are about to end. */
async function contest({ stack, load, random }: Scene, plans?: string[]) {
  const agent = random.int(1, 4) === 1 ? 'own' : 'sandboxed';
  const id = await load.launches.launch({ runs: RUNS, agent, plans, concurrency: 8 });
  await until(async () => (await stack.api('GET /experiments/:id', { id })).status !== 'queued', LEASE_MS);
  return id;
}

/** From several clients, each at a moment of its own. */
const scattered = ({ random }: Scene, times: number, act: (index: number) => Promise<unknown>) =>
  Promise.all(
    Array.from({ length: times }, (_, index) => sleep(random.int(0, 1_000)).then(() => act(index))),
  );

export const raceFaults: Record<string, Fault> = {
  async 'race-cancel'(scene) {
    const { api } = scene.stack;
    const { askedToCancel, cancelledRuns } = scene.load.launches;
    const id = await contest(scene);
    const { items } = await insist(() => api('GET /experiments/:id/runs', { id }));
    const targets = items.sort((a, b) => Number(isActive(b.status)) - Number(isActive(a.status)));
    await scattered(scene, RUNS / 2, async (index) => {
      const run = { id: targets[index]!.id };
      askedToCancel.add(run.id);
      if (await attempt(() => api('POST /runs/:id/cancel', run))) cancelledRuns.add(run.id);
    });
    askedToCancel.add(id);
    await insist(() => api('POST /experiments/:id/cancel', { id }));
  },

  async 'race-delete'(scene) {
    const { api } = scene.stack;
    const { askedToCancel, deleted } = scene.load.launches;
    const id = await contest(scene);
    const remove = () => attempt(() => api('DELETE /experiments/:id', { id }));
    const cancel = () => attempt(() => api('POST /experiments/:id/cancel', { id }));
    askedToCancel.add(id);
    await scattered(scene, 4, (index) => (index === 0 ? cancel().then(remove) : remove()));
    deleted.add(id);
  },

  async 'race-retry'(scene) {
    const id = await contest(scene, ['crash', 'crash', 'second']);
    await scattered(scene, 8, () =>
      attempt(() => scene.stack.api('POST /experiments/:id/retry-errored', { id })),
    );
  },

  async 'race-settings'(scene) {
    const { stack, random } = scene;
    const id = await contest(scene, ['pass', 'fail', 'second']);
    await scattered(scene, 12, (index) => {
      const change = index % 4 ? { concurrency: random.pick([1, 2, 3, 12]) } : { attempts: random.int(1, 3) };
      return insist(() => stack.api('PATCH /experiments/:id', { id, ...change }));
    });
  },
};
