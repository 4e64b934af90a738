import { isRefusal, Refusal } from '$lib/domain/refusal';
import { openApp, type App } from '$lib/server/platform/app';
import type { Config } from '$lib/server/platform/config';
import { createLog } from '$lib/server/platform/log';
import { migrate } from '$lib/server/platform/migrate';
import { createRedis } from '$lib/server/platform/redis';

const CONNECT_LIMIT_MS = 5000;

/** The client on its own would try for ever. */
export async function reachRedis(url: string): Promise<void> {
  const redis = createRedis(url, createLog('silent'));
  let timer: NodeJS.Timeout | undefined;
  await new Promise((resolve, reject) => {
    timer = setTimeout(() => reject(new Error('no answer')), CONNECT_LIMIT_MS);
    redis.on('error', reject);
    redis
      .connect()
      .then(() => redis.ping())
      .then(resolve, reject);
  }).finally(() => {
    clearTimeout(timer);
    if (redis.isOpen) redis.destroy();
  });
}

function explain(
  variable: 'DATABASE_URL' | 'REDIS_URL',
  title: string,
  dataDir: string,
): (error: NodeJS.ErrnoException) => never {
  return (error) => {
    if (isRefusal(error)) throw error;
    const cause = error.message || error.code;
    throw new Refusal(
      'unavailable',
      process.env[variable]
        ? `The ${title} server that ${variable} names cannot be used: ${cause}`
        : `The private ${title} of ${dataDir} cannot be used (${cause}). Run \`crossrun start\`, or set ${variable}.`,
    );
  };
}

/** Opens the app on a migrated database, or says in one line which server is at fault. */
export async function connect(config: Config): Promise<App> {
  await migrate(config.databaseUrl).catch(explain('DATABASE_URL', 'PostgreSQL', config.dataDir));
  await reachRedis(config.redisUrl).catch(explain('REDIS_URL', 'Redis', config.dataDir));
  return openApp(config);
}
