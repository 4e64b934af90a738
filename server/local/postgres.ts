import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Refusal } from '$lib/domain/refusal';
import { findPostgres, OLDEST_POSTGRES } from '../setup/programs.js';
import { runDir } from './data-folder';
import { ordinaryUser, type OrdinaryUser } from './ordinary-user';
import { launchServer, serverEnv } from './server-process';
import { endService, keep, type Kept, type Service } from './service';

const USER = 'crossrun';
const PORT = 5432;

/** Small, and durable: fsync and synchronous commits stay on. */
const SETTINGS = {
  listen_addresses: '',
  port: PORT,
  unix_socket_permissions: '0700',
  max_connections: 200,
  shared_buffers: '128MB',
  work_mem: '16MB',
  max_wal_size: '1GB',
  random_page_cost: 1.1,
  max_logical_replication_workers: 0,
  jit: 'off',
  timezone: 'UTC',
  log_checkpoints: 'off',
  // A failed statement can hold users' text.
  log_min_error_statement: 'panic',
};

export const postgresSocket = (dataDir: string): string => join(runDir(dataDir), `.s.PGSQL.${PORT}`);

export function privateDatabaseUrl(dataDir: string, database = 'postgres'): string {
  return `postgres://${USER}@${encodeURIComponent(runDir(dataDir))}:${PORT}/${database}?sslmode=disable`;
}

export function programsFor(cluster: string): string {
  const versionFile = join(cluster, 'PG_VERSION');
  const major = existsSync(versionFile) ? Number(readFileSync(versionFile, 'utf8')) : undefined;
  const folder = findPostgres(major);
  if (folder) return folder;
  throw new Refusal(
    'unavailable',
    major
      ? `${cluster} holds data of PostgreSQL ${major}, which is not installed. Install it, or put its bin folder on the PATH. To move to another version, run \`crossrun backup\` with it, then \`crossrun restore --replace\` with the new one first on the PATH.`
      : `PostgreSQL ${OLDEST_POSTGRES}+ is not installed. Install it, or set DATABASE_URL.`,
  );
}

/** Made under another name first, so that an interrupted start leaves no half of a cluster. */
async function createCluster(cluster: string, programs: string, user: OrdinaryUser): Promise<void> {
  const draft = `${cluster}.new`;
  rmSync(draft, { recursive: true, force: true, maxRetries: 10 });
  mkdirSync(draft, { mode: 0o700 });
  user.give(draft);
  const [program = '', ...args] = [...user.wrapper, join(programs, 'initdb')];
  const options = ['-D', draft, '-U', USER, '--auth=trust', '--encoding=UTF8'];
  const initdb = (locale: string): Promise<unknown> =>
    promisify(execFile)(program, [...args, ...options, '--locale=C', `--lc-ctype=${locale}`], {
      cwd: '/',
      env: serverEnv(),
    });
  // Letter case beyond ASCII needs a UTF-8 character type, and the two systems name theirs differently.
  await initdb(process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8').catch(
    (error: Error & { stderr?: string }) => {
      throw new Refusal(
        'unavailable',
        `PostgreSQL could not set up ${cluster}: ${(error.stderr || error.message).split('\n')[0]}`,
      );
    },
  );
  renameSync(draft, cluster);
}

const linesOf = (path: string): string[] => {
  try {
    return readFileSync(path, 'utf8').split('\n');
  } catch {
    return [];
  }
};

const lockFileOf = (dataDir: string): string => join(dataDir, 'postgres', 'postmaster.pid');

function postgresIn(dataDir: string): Omit<Service, 'launch'> {
  return {
    name: 'postgres',
    // Fast, then immediate shutdown. Neither loses a commit.
    ending: [
      ['SIGINT', 2000],
      ['SIGQUIT', 1000],
    ],
    // Postgres would take any process that has the id by now for its earlier self.
    clearAfter(pid) {
      for (const path of [lockFileOf(dataDir), `${postgresSocket(dataDir)}.lock`]) {
        if (Number(linesOf(path)[0]) === pid) rmSync(path);
      }
    },
  };
}

/** Ends the server that a killed process left on this folder. */
export const endPostgres = (dataDir: string): Promise<void> => endService(dataDir, postgresIn(dataDir));

export async function startPostgres(
  dataDir: string,
  overrides: Record<string, string | number> = {},
): Promise<Kept> {
  const cluster = join(dataDir, 'postgres');
  const programs = programsFor(cluster);
  const user = ordinaryUser();
  const settings = { ...SETTINGS, unix_socket_directories: `"${runDir(dataDir)}"`, ...overrides };
  const command = [
    ...[...user.wrapper, join(programs, 'postgres'), '-D', cluster],
    ...Object.entries(settings).flatMap(([name, value]) => ['-c', `${name}=${value}`]),
  ];
  const isReady = (pid: number | undefined): boolean => {
    const lines = linesOf(lockFileOf(dataDir));
    return Number(lines[0]) === pid && lines[7]?.trim() === 'ready';
  };
  const service: Service = {
    ...postgresIn(dataDir),
    launch: () => launchServer('PostgreSQL', command, join(dataDir, 'postgres.log'), isReady),
  };
  await endService(dataDir, service);
  if (existsSync(cluster)) user.give(cluster);
  else await createCluster(cluster, programs, user);
  return keep(dataDir, service);
}
