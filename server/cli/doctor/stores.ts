import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import postgres, { type Sql } from 'postgres';
import { keyCheckOf } from '$lib/server/platform/app';
import type { Settings } from '$lib/server/platform/config';
import { secretKeyIn } from '../../local/data-folder';
import type { Holder } from '../../local/folder-lock';
import { ordinaryUser } from '../../local/ordinary-user';
import { privateDatabaseUrl, programsFor } from '../../local/postgres';
import { reachRedis } from '../../roles/connect';
import { findPostgres, findRedis, OLDEST_POSTGRES } from '../../setup/programs.js';
import { installAdvice, PROGRAMS } from '../../setup/system.js';
import { causeOf, ok, PATIENCE_SECONDS, problem, skipped, type Finding } from './finding';

const CHECK_ADDRESS = 'Start that server, or correct the address, user and password in';

async function ask<T>(url: string, read: (sql: Sql) => Promise<T>): Promise<T> {
  const sql = postgres(url, { max: 1, connect_timeout: PATIENCE_SECONDS });
  return read(sql).finally(() => sql.end({ timeout: 1 }));
}

async function namedDatabase(url: string): Promise<Finding> {
  const [row] = await ask(url, (sql) => sql<{ server_version: string }[]>`show server_version`);
  const major = parseInt(row?.server_version ?? '');
  return major >= OLDEST_POSTGRES
    ? ok(`version ${major}, at DATABASE_URL`)
    : problem(`DATABASE_URL names version ${major}.`, `Use ${PROGRAMS.postgres.name}.`);
}

export async function database({ databaseUrl, dataDir }: Settings): Promise<Finding> {
  if (databaseUrl) {
    return namedDatabase(databaseUrl).catch((error: Error) =>
      problem(`It cannot be used: ${causeOf(error)}`, `${CHECK_ADDRESS} DATABASE_URL.`),
    );
  }
  const cluster = join(dataDir, 'postgres');
  if (!existsSync(cluster) && !findPostgres())
    return problem(`${PROGRAMS.postgres.name} is not installed.`, installAdvice([PROGRAMS.postgres]));
  // Each of these refuses, as a start would, if PostgreSQL cannot run.
  ordinaryUser();
  return ok(programsFor(cluster));
}

export async function redis({ redisUrl }: Settings): Promise<Finding> {
  if (redisUrl) {
    return reachRedis(redisUrl).then(
      () => ok('answers at REDIS_URL'),
      (error: Error) => problem(`It cannot be used: ${causeOf(error)}`, `${CHECK_ADDRESS} REDIS_URL.`),
    );
  }
  const program = findRedis();
  return program
    ? ok(program)
    : problem(`${PROGRAMS.redis.name} is not installed.`, installAdvice([PROGRAMS.redis]));
}

/** Nothing, where the database is stopped or not set up. */
async function keyCheckIn(url: string | undefined): Promise<string | undefined> {
  if (!url) return undefined;
  const rows = await ask(url, (sql) => sql<{ key_check: string }[]>`select key_check from instance`).catch(
    () => [],
  );
  return rows[0]?.key_check;
}

export async function key({ secretKey, dataDir, databaseUrl }: Settings, holder?: Holder): Promise<Finding> {
  const file = join(dataDir, 'secret.key');
  const expected = await keyCheckIn(databaseUrl ?? (holder && privateDatabaseUrl(dataDir)));
  if (!secretKey && !existsSync(file)) {
    return expected || (!databaseUrl && existsSync(join(dataDir, 'postgres')))
      ? problem(
          `${file} is missing, and the database needs the key that it was set up with.`,
          'Put that file back, or set CROSSRUN_SECRET_KEY.',
        )
      : skipped('made at the first start');
  }
  const source = secretKey ? 'CROSSRUN_SECRET_KEY' : file;
  const actual = keyCheckOf(secretKey ?? secretKeyIn(dataDir));
  if (expected && expected !== actual) {
    return problem(
      `The database was set up with another key than ${source}.`,
      'Set CROSSRUN_SECRET_KEY to that key, or unset it if the data folder has it.',
    );
  }
  if (!secretKey && statSync(file).mode & 0o077)
    return problem(`Others may read ${file}.`, `Run: chmod 600 '${file}'`);
  return ok(`${source}, ${expected ? "which is the database's" : 'not compared with a database'}`);
}
