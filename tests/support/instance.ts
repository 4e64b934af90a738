import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { createClient } from '$lib/sdk/client';
import { createSignInLink, ensureCliToken, ensureFirstProject } from '$lib/server/access/first-run';
import { openApp } from '$lib/server/platform/app';
import { packagePath } from '$lib/server/platform/package-path';
import { configOf, testEnv } from './app';
import { freePort } from './port';

export const BIN = packagePath('server/bin.js');

/** The test runner's environment without any Crossrun settings of the person who runs it. */
export const plainEnv = () =>
  Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(CROSSRUN_|npm_|(DATABASE_URL|REDIS_URL|HOST|PORT|NODE_ENV)$)/.test(name),
    ),
  );

/** One real `crossrun web` or `crossrun worker`. */
export class RoleProcess {
  private child?: ChildProcess;
  /** All that it has printed. */
  output = '';

  constructor(
    readonly role: 'web' | 'worker',
    readonly env: Record<string, string>,
    /** A command that goes before Node's, and becomes it. */
    private readonly wrapper: string[] = [],
  ) {}

  get pid() {
    return this.child?.pid ?? NaN;
  }

  /** Where a web process listens. */
  get url() {
    return `http://127.0.0.1:${this.env.PORT}`;
  }

  /** Resolves once it serves. */
  async start() {
    const [execPath, ...execArgv] = [...this.wrapper, process.execPath];
    const child = fork(BIN, [this.role], {
      env: { ...plainEnv(), ...this.env },
      execPath,
      execArgv,
      silent: true,
    });
    this.child = child;
    child.stdout?.on('data', (text) => (this.output += text));
    child.stderr?.on('data', (text) => {
      this.output += text;
      process.stderr.write(text);
    });
    await new Promise((resolve, reject) => {
      child.once('message', resolve);
      child.once('close', () => reject(new Error(`crossrun ${this.role} ended:\n${this.output}`)));
    });
    return this;
  }

  /** Resolves once it has ended. */
  async kill(signal: NodeJS.Signals = 'SIGKILL') {
    const { child } = this;
    if (!child || child.exitCode !== null || child.signalCode !== null) return;
    const ended = once(child, 'exit');
    child.kill(signal);
    await ended;
  }

  stop() {
    return this.kill('SIGTERM');
  }

  async restart(signal: NodeJS.Signals = 'SIGKILL') {
    await this.kill(signal);
    await this.start();
  }
}

export interface InstanceOptions {
  webs?: number;
  workers?: number;
  /** Settings for every process, such as CROSSRUN_LEASE_SECONDS. */
  env?: Record<string, string>;
}

export type Instance = Awaited<ReturnType<typeof startInstance>>;

/** Built web and worker processes on a fresh database. The caller closes it. */
export async function startInstance({
  webs: webCount = 1,
  workers: workerCount = 1,
  env: extra,
}: InstanceOptions = {}) {
  const env = { ...(await testEnv()), ...extra };
  const app = await openApp(configOf(env));
  const { projectId, userId } = await ensureFirstProject(app);
  const token = await ensureCliToken(app);
  const url = `http://127.0.0.1:${app.config.port}`;
  const webs: RoleProcess[] = [];
  const workers: RoleProcess[] = [];

  const addWorker = (settings: Record<string, string> = {}) => {
    const worker = new RoleProcess('worker', { ...env, ...settings });
    workers.push(worker);
    return worker.start();
  };
  const addWeb = async (settings?: Record<string, string>) => {
    const web = new RoleProcess('web', {
      ...env,
      ...(webs.length > 0 && { PORT: String(await freePort()) }),
      ...settings,
    });
    webs.push(web);
    return web.start();
  };
  const close = async () => {
    await Promise.all([...webs, ...workers].map((one) => one.stop()));
    await app.close();
  };

  await Promise.all([
    ...Array.from({ length: webCount }, () => addWeb()),
    ...Array.from({ length: workerCount }, () => addWorker()),
  ]).catch(async (error: unknown) => {
    await close();
    throw error;
  });

  return {
    /** The first web process's address. */
    url,
    /** An admin's token for the first project. */
    token,
    api: createClient({ url, token }),
    /** The same database and Redis, opened in the test's process. */
    app,
    env,
    projectId,
    userId,
    webs,
    workers,
    addWeb,
    addWorker,
    signInLink: (user = userId) => createSignInLink(app, user),
    close,
  };
}
