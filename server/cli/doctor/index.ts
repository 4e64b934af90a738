import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { plural } from '$lib/domain/text';
import { dataDirOf } from '$lib/sdk/data-dir';
import { loadSettings } from '$lib/server/platform/config';
import { holderOf } from '../../local/folder-lock';
import { EXIT } from '../failure';
import { print, type JsonOption } from '../print';
import { dataFolder, port, sandbox } from './computer';
import { causeOf, ok, problem, skipped, type Finding } from './finding';
import { server, token } from './server';
import { database, key, redis } from './stores';

type Check = Finding & { name: string };

const MARKS = { ok: '✓', problem: '✗', skipped: '–' };
const NAME_WIDTH = 13;

/** What would stop a start says how to mend it already. */
async function check<T extends Finding>(
  name: string,
  look: () => T | Promise<T>,
): Promise<Check & Partial<T>> {
  try {
    return { name, ...(await look()) };
  } catch (error) {
    return { name, ...problem(causeOf(error as Error)) } as Check & Partial<T>;
  }
}

async function checkHosting(env: NodeJS.ProcessEnv, answering?: string): Promise<Check[]> {
  // A computer that only calls a server elsewhere needs none of this.
  if (env.CROSSRUN_URL && !env.DATABASE_URL && !existsSync(join(dataDirOf(env), 'run'))) return [];
  const given = await check('Settings', () => loadSettings(env) && ok('all valid'));
  if (given.status === 'problem') return [given];
  const settings = loadSettings(env);
  const hasRun = existsSync(join(settings.dataDir, 'run'));
  const holder = hasRun ? await holderOf(settings.dataDir).catch(() => undefined) : undefined;
  return [
    given,
    await check('PostgreSQL', () => database(settings)),
    await check('Redis', () => redis(settings)),
    await check('Sandbox', () => sandbox(settings)),
    await check('Data folder', () => dataFolder(settings)),
    await check('Port', () => port(settings, holder, answering)),
    await check('Secret key', () => key(settings, holder)),
  ];
}

function describe({ name, status, detail, remedy }: Check): string {
  const text = [detail, ...(remedy?.split(/\n+/) ?? [])].join(`\n${' '.repeat(NAME_WIDTH + 2)}`);
  return `${MARKS[status]} ${name.padEnd(NAME_WIDTH)}${text}`;
}

/** It changes nothing. */
export async function doctor(options: JsonOption): Promise<void> {
  const { env } = process;
  const { url, ...reached } = await check('Server', () => server(env));
  const checks: Check[] = [
    // Nothing runs on a Node that is too old: the command's entry says so.
    { name: 'Node', ...ok(process.versions.node) },
    ...(await checkHosting(env, url)),
    reached,
    await check('Token', () => (url ? token(env) : skipped('needs the server'))),
  ];
  const problems = checks.filter(({ status }) => status === 'problem').length;
  if (problems > 0) process.exitCode = EXIT.notMet;
  const verdict = problems > 0 ? `${plural(problems, 'problem')} to mend.` : 'Nothing is missing.';
  print(options, { ok: problems === 0, checks }, `${checks.map(describe).join('\n')}\n\n${verdict}`);
}
