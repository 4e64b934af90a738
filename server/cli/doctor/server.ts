import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isRefusal } from '$lib/domain/refusal';
import { createClient } from '$lib/sdk/client';
import { findConnection } from '$lib/sdk/connection';
import { dataDirOf } from '$lib/sdk/data-dir';
import { ok, PATIENCE_SECONDS, problem, skipped, type Finding } from './finding';

interface Health {
  ok?: boolean;
  error?: { message?: string };
}

const patience = (): AbortSignal => AbortSignal.timeout(PATIENCE_SECONDS * 1000);

/** With the server's `url`, if it is well. One that this computer has yet to start is no problem. */
export async function server(env: NodeJS.ProcessEnv): Promise<Finding & { url?: string }> {
  const stopped = skipped('not running. `crossrun start` starts it');
  if (!env.CROSSRUN_URL && !existsSync(join(dataDirOf(env), 'cli.json'))) return stopped;
  // The token is checked apart, and this call sends none.
  const { url } = findConnection({ ...env, CROSSRUN_TOKEN: 'none' });
  const response = await fetch(`${url}/healthz`, { signal: patience() }).catch(() => undefined);
  if (!response) {
    return env.CROSSRUN_URL
      ? problem(`Nothing answers at ${url}.`, 'Start Crossrun there, or correct CROSSRUN_URL.')
      : stopped;
  }
  const answer = (await response.json().catch(() => null)) as Health | null;
  if (answer?.ok === true) return { ...ok(url), url };
  return answer?.error?.message
    ? problem(answer.error.message, `Read the log of ${url}.`)
    : problem(`What answers at ${url} is not Crossrun.`, 'Start Crossrun, or set CROSSRUN_URL.');
}

export async function token(env: NodeJS.ProcessEnv): Promise<Finding> {
  const connection = findConnection(env);
  try {
    const { user, role, project } = await createClient(connection)('GET /me', {}, patience());
    return ok(`${user.name}, ${role} of ${project.name}`);
  } catch (error) {
    if (!isRefusal(error) || error.code !== 'unauthenticated') throw error;
    return problem(
      `The server does not accept ${env.CROSSRUN_TOKEN ? 'CROSSRUN_TOKEN' : 'the token in cli.json'}.`,
      `Set CROSSRUN_TOKEN to a token made at ${connection.url}/settings/tokens.`,
    );
  }
}
