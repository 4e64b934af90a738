import type { App } from '$lib/server/platform/app';
import type { Config } from '$lib/server/platform/config';
import { exitWith, failureOf } from '../cli/failure';
import { localConfig } from '../local/config';
import { stopRequest } from '../local/stop-request';
import { connect } from './connect';
import { SUPERVISED, type Cue, type Report } from './messages';

export const isSupervised = SUPERVISED in process.env;

/** How long past its grace period a process may take to stop before it gives up on being orderly. */
const LAST_RESORT_SECONDS = 4;

export interface Serving {
  /** For the person who started it. */
  greeting?: string;
  stop(): Promise<void>;
}

export interface Role {
  /** Settings that differ for this role. */
  adjust?(config: Config): Partial<Config>;
  /** What needs no database. */
  prepare?(config: Config): Promise<void>;
  start(app: App, serveCue: Promise<void>): Promise<Serving>;
}

function cue(name: Cue): Promise<void> {
  if (!isSupervised) return Promise.resolve();
  return new Promise((resolve) => process.on('message', (message) => message === name && resolve()));
}

function report(message: Report): Promise<unknown> {
  return new Promise((resolve) => (process.send ? process.send(message, resolve) : resolve(undefined)));
}

async function serve(role: Role): Promise<void> {
  const cues = { connect: cue('connect'), serve: cue('serve') };
  const stopped = stopRequest();
  const config = localConfig(process.env);
  const starting = (async () => {
    await role.prepare?.(config);
    await cues.connect;
    const app = await connect({ ...config, ...role.adjust?.(config) });
    return { app, serving: await role.start(app, cues.serve) };
  })();
  const started = await Promise.race([starting, stopped]);
  if (!started) return;

  const { app, serving } = started;
  if (serving.greeting && !isSupervised) console.log(serving.greeting);
  await report({ type: 'ready', greeting: serving.greeting });
  await stopped;
  setTimeout(() => process.exit(1), (config.graceSeconds + LAST_RESORT_SECONDS) * 1000);
  await serving.stop();
  await app.close();
}

/** The life of a web process or a worker, from its settings to its exit. */
export async function runRole(role: Role): Promise<void> {
  try {
    await serve(role);
    process.exit(0);
  } catch (error) {
    const failure = failureOf(error);
    if (!isSupervised) return exitWith(failure);
    // The supervisor prints it, once, however many of its processes meet the same fault.
    await report({ type: 'failed', ...failure });
    process.exit(failure.exitCode);
  }
}
