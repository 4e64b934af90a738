import { accessSync, constants, existsSync, mkdtempSync, rmSync, statfsSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { formatBytes } from '$lib/domain/format';
import type { Settings } from '$lib/server/platform/config';
import { createLog } from '$lib/server/platform/log';
import { openMachines } from '../../../workers/machines';
import type { Holder } from '../../local/folder-lock';
import { checkPort } from '../../local/port';
import { installAdvice, PROGRAMS } from '../../setup/system.js';
import { ok, problem, skipped, type Finding } from './finding';

const LEAST_FREE_BYTES = 500e6;
const ANOTHER_FOLDER = 'or set CROSSRUN_DATA to another folder.';

const nearestExisting = (path: string): string => (existsSync(path) ? path : nearestExisting(dirname(path)));

function isWritableFolder(path: string): boolean {
  try {
    accessSync(path, constants.W_OK | constants.X_OK);
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

export function dataFolder({ dataDir }: Settings): Finding {
  const existing = nearestExisting(dataDir);
  if (!isWritableFolder(existing))
    return problem(`${existing} is not a folder that you can write to.`, `Make it one, ${ANOTHER_FOLDER}`);
  const { bavail, bsize } = statfsSync(existing);
  const free = `${formatBytes(bavail * bsize)} free`;
  if (bavail * bsize < LEAST_FREE_BYTES)
    return problem(`${dataDir} has only ${free}.`, `Make room, ${ANOTHER_FOLDER}`);
  return ok(`${dataDir}, ${existing === dataDir ? '' : 'made at the first start, '}${free}`);
}

/** Runs a real sandbox as a worker would, in a folder of its own. */
export async function sandbox({ dataDir, allowHost, allowContainers }: Settings): Promise<Finding> {
  const scratch = mkdtempSync(join(isWritableFolder(dataDir) ? dataDir : tmpdir(), 'crossrun-doctor-'));
  try {
    const machines = await openMachines({ dataDir: scratch, allowHost: false, log: createLog('silent') });
    await machines.close();
    const why = machines.problems.sandbox;
    if (!why) return ok('runs a command, and hides the data folder from it');
    if (allowHost || allowContainers) return skipped(`only other kinds of machine can run. ${why}`);
    return PROGRAMS.sandbox.find()
      ? problem(why)
      : problem('bubblewrap is not installed.', installAdvice([PROGRAMS.sandbox]));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** `answering` is the address of a Crossrun that answered, if one did. */
export async function port(settings: Settings, holder?: Holder, answering?: string): Promise<Finding> {
  const url = holder?.url ?? answering;
  if (holder || (url && Number(new URL(url).port) === settings.port)) return ok(`Crossrun has ${url}`);
  await checkPort(settings);
  return ok(`${settings.port} is free on ${settings.host}`);
}
