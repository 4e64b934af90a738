import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createClient } from '$lib/sdk/client';
import { postgresSocket, privateDatabaseUrl } from '../../../server/local/postgres';
import { privateRedisUrl, redisSocket } from '../../../server/local/redis';
import { freePort } from '../../support/port';
import { Program } from './program';
import { Relay } from './relay';
import { startServers } from './servers';

export const LEASE_MS = 4_000;
const AGENT_SCRIPT = readFileSync(new URL('../load/agent.sh', import.meta.url), 'utf8');

/** A web process or a worker, which reaches its servers through relays of its own. */
export interface Role {
  program: Program;
  dataDir: string;
  relays: Relay[];
  port: number;
}

export type Stack = Awaited<ReturnType<typeof buildStack>>;

/** Two web processes behind one address, three workers and a `crossrun dev`, none of them started yet. */
export async function buildStack(dir: string, round: string, bin: string) {
  const home = join(dir, round);
  const disks = { servers: join(dir, 'servers'), workers: join(dir, 'workers') };
  mkdirSync(home);
  const servers = await startServers(join(disks.servers, round));
  const log = (name: string) => join(home, `${name}.log`);

  async function role(kind: 'web' | 'worker', number: number): Promise<Role> {
    const name = `${kind}-${number}`;
    const sockets = join(home, name);
    const relays = await Promise.all(
      [postgresSocket, redisSocket].map((socketIn) => {
        const path = socketIn(servers.dir);
        return new Relay(() => ({ path })).listen({ path: socketIn(sockets) });
      }),
    );
    const dataDir = kind === 'web' ? sockets : join(disks.workers, round, name);
    const env = async () => ({
      // A port that lay free while it was down may be another's by now.
      PORT: String((made.port = await freePort())),
      CROSSRUN_DATA: dataDir,
      DATABASE_URL: privateDatabaseUrl(sockets),
      REDIS_URL: privateRedisUrl(sockets),
      CROSSRUN_SECRET_KEY: servers.config.secretKey,
      CROSSRUN_LEASE_SECONDS: String(LEASE_MS / 1000),
      CROSSRUN_GRACE_SECONDS: '0.3',
      CROSSRUN_CAPACITY: '8',
      CROSSRUN_LOG: 'warn',
    });
    const made = {
      program: new Program({ name, command: [bin, kind], env, log: log(name) }),
      dataDir,
      relays,
      port: 0,
    };
    return made;
  }

  const webs = await Promise.all([1, 2].map((number) => role('web', number)));
  const workers = await Promise.all([1, 2, 3].map((number) => role('worker', number)));
  let turn = 0;
  const front = await new Relay(() => {
    const up = webs.filter(({ program }) => program.isUp);
    const web = up[turn++ % up.length];
    return web && { host: '127.0.0.1', port: web.port };
  }).listen({ host: '127.0.0.1', port: 0 });

  const connection = { url: `http://127.0.0.1:${front.port}`, token: servers.token };
  const clientEnv = (name: string) => ({
    CROSSRUN_URL: connection.url,
    CROSSRUN_TOKEN: connection.token,
    CROSSRUN_DATA: join(home, name),
  });
  // By this, a process is known as one of this round's agents.
  const agentMark = `# An agent of ${home}\n`;
  const agentCommand = agentMark + AGENT_SCRIPT;
  const cwd = join(home, 'agents');
  mkdirSync(cwd);
  writeFileSync(
    join(cwd, 'crossrun.agents.ts'),
    `export default ${JSON.stringify({ own: { command: agentCommand } })};`,
  );
  const dev = new Program({
    name: 'crossrun dev',
    command: [bin, 'dev'],
    env: () => clientEnv('dev'),
    cwd,
    log: log('dev'),
    readyText: 'is online',
  });
  const roles = [...webs, ...workers];
  const programs = [...roles.map(({ program }) => program), dev];

  return {
    ...{
      home,
      disks,
      servers,
      webs,
      workers,
      roles,
      dev,
      front,
      connection,
      agentMark,
      agentCommand,
      clientEnv,
      log,
    },
    /** A client adds its own, to be killed with the rest. */
    programs,
    /** Those that show during a fault, and leave no trace for the checker. */
    violations: [] as string[],
    sql: servers.sql,
    api: createClient(connection),
    async start() {
      await Promise.all(roles.map(({ program }) => program.start()));
      await dev.start();
    },
    async stop() {
      await Promise.all([...programs.map((program) => program.end()), servers.stop()]);
      for (const relay of [front, ...roles.flatMap(({ relays }) => relays)]) relay.close();
      for (const disk of Object.values(disks))
        rmSync(join(disk, round), { recursive: true, force: true, maxRetries: 10 });
    },
  };
}
