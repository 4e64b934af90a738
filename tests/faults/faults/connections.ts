import { setTimeout as sleep } from 'node:timers/promises';
import type { Relay } from '../rig/relay';
import type { Stack } from '../rig/stack';
import type { Fault } from './fault';
import { busyWorker, outlastLease } from './processes';

/** A commit, a write over HTTP, or a job's move in Redis. */
const WRITES = /commit|^POST |evalsha/i;

const relaysOf = ({ front, roles }: Stack) => [front, ...roles.flatMap(({ relays }) => relays)];

async function withSetting<Name extends keyof Relay>(
  relays: Relay[],
  name: Name,
  value: Relay[Name],
  lasting: Promise<unknown>,
) {
  const before = relays[0]![name];
  for (const relay of relays) relay[name] = value;
  await lasting;
  for (const relay of relays) relay[name] = before;
}

export const connectionFaults: Record<string, Fault> = {
  async 'cut-connections'({ stack, random }) {
    for (let cuts = random.int(1, 3); cuts > 0; cuts--) {
      for (const relay of relaysOf(stack)) relay.cut();
      await sleep(random.int(50, 400));
    }
  },

  'delay-connections'({ stack, random }) {
    const some = random.shuffled(relaysOf(stack)).slice(0, random.int(3, 8));
    return withSetting(some, 'delayMs', random.int(20, 300), sleep(2_000));
  },

  /** The write is done, and its sender cannot know. */
  'lose-answers': ({ stack, random }) =>
    withSetting(relaysOf(stack), 'losesAnswerTo', WRITES, sleep(random.int(400, 1_200))),

  /** Unlike a frozen worker, it knows. All that it sent meanwhile arrives late. */
  async 'isolate-worker'(scene) {
    const { relays } = await busyWorker(scene);
    const away = outlastLease(scene);
    await withSetting(relays, 'stall', away, away);
  },
};
