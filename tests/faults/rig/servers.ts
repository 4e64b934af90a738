import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import postgres from 'postgres';
import { ensureCliToken, ensureFirstProject } from '$lib/server/access/first-run';
import { openApp } from '$lib/server/platform/app';
import { migrate } from '$lib/server/platform/migrate';
import { localConfig } from '../../../server/local/config';
import { runDir } from '../../../server/local/data-folder';
import { privateDatabaseUrl, startPostgres } from '../../../server/local/postgres';
import { birthOf } from '../../../server/local/processes';
import { startRedis } from '../../../server/local/redis';
import { until } from './patience';

export type Servers = Awaited<ReturnType<typeof startServers>>;

/** A round's own Postgres and Redis, kept running by the code that `crossrun start` keeps them with. */
export async function startServers(dir: string) {
  const kept = {
    postgres: await startPostgres(dir, { max_wal_size: '64MB', min_wal_size: '32MB' }),
    redis: await startRedis(dir),
  };
  const sql = postgres(privateDatabaseUrl(dir), { max: 2, onnotice: () => {}, transform: postgres.toCamel });
  const config = localConfig({ CROSSRUN_DATA: dir, CROSSRUN_LOG: 'silent' });
  const stop = () =>
    Promise.all([kept.postgres.stop(), kept.redis.stop(), sql.end({ timeout: 0 })]).then(() => {});

  async function setUp() {
    await Promise.all([kept.postgres.ready, kept.redis.ready]);
    await migrate(config.databaseUrl);
    await sql.file(new URL('observer.sql', import.meta.url));
    const app = await openApp(config);
    const { projectId } = await ensureFirstProject(app);
    return { projectId, token: await ensureCliToken(app).finally(() => app.close()) };
  }

  /** Waits for a server that is between two lives. */
  async function signal(name: keyof typeof kept, signal: NodeJS.Signals) {
    const record = join(runDir(dir), `${name}.pid`);
    await until(() => {
      const [pid, birth] = readFileSync(record, 'utf8').split('\n');
      return birthOf(Number(pid)) === birth && process.kill(Number(pid), signal);
    });
  }

  const access = await setUp().catch((error: unknown) => stop().then(() => Promise.reject(error)));
  return { ...access, dir, config, sql, signal, stop };
}
