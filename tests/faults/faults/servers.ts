import { setTimeout as sleep } from 'node:timers/promises';
import { createLog } from '$lib/server/platform/log';
import { createRedis } from '$lib/server/platform/redis';
import { fill, type Disk } from '../rig/disks';
import type { Fault } from './fault';
import { PAST_LEASE_MS } from './processes';

export const serverFaults: Record<string, Fault> = {
  'restart-postgres': ({ stack }) => stack.servers.signal('postgres', 'SIGINT'),
  'kill-postgres': ({ stack }) => stack.servers.signal('postgres', 'SIGKILL'),
  'kill-redis': ({ stack }) => stack.servers.signal('redis', 'SIGKILL'),

  /** Its clients stay connected, so nothing tells them. */
  async 'empty-redis'({ stack }) {
    const redis = await createRedis(stack.servers.config.redisUrl, createLog('silent')).connect();
    await redis.flushAll().finally(() => redis.destroy());
  },
};

const filling =
  (disk: Disk): Fault =>
  async ({ stack, random }) => {
    const free = fill(stack.disks[disk]);
    await sleep(random.int(1_500, PAST_LEASE_MS));
    free();
  };

export const diskFaults = {
  'fill-postgres-disk': filling('servers'),
  'fill-worker-disk': filling('workers'),
};
