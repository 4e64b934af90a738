import { basename } from 'node:path/posix';
import { groupPaths, mayBeTrajectory } from '$lib/domain/imports';
import { isRefusal, Refusal } from '$lib/domain/refusal';
import type { Imported, ImportInput, ImportResult } from '$lib/protocol/imports';
import { requireRole, type Actor } from '../access/actor';
import type { App } from '../platform/app';
import { projectMasker } from '../secrets/vault';
import { importSession } from '../sessions/import';
import { hashOfFile, survey, warningsOf, type HeldFile, type Importing, type Survey } from './files';
import { importHarborJob } from './harbor';
import { importRuns } from './runs';
import { runsOfFile } from './trajectory-runs';
import { trialIdOf } from './trials';
import { Upload } from './upload';

const FROM_CODING_CLI = /^(claude|codex|gemini)-|^opencode$/;

const asRun = (id: string): Pick<Imported, 'kind' | 'id' | 'page'> => ({
  kind: 'run',
  id,
  page: `/runs/${id}/trials/${trialIdOf(id)}`,
});

async function keepUnrecognised(importing: Importing, file: HeldFile): Promise<Imported> {
  const name = importing.masker.text(file.path);
  const key = `unrecognised ${await hashOfFile(file)}`;
  // It says nothing of how its run ended, so it must not count as a pass.
  const error = 'The format of this file is not recognised, so the run has no result.';
  const { runIds, change } = await importRuns(importing, undefined, [
    {
      key,
      name: basename(name),
      status: 'errored',
      error,
      usage: {},
      spans: 0,
      parts: [{ file, read: null }],
    },
  ]);
  const nothing = { format: null, trajectories: 0, turns: 0, toolCalls: 0, warnings: [] };
  return { ...asRun(runIds[0] ?? ''), ...nothing, name, change };
}

async function importRecognised(importing: Importing, read: Survey): Promise<Imported> {
  const { format, summary, trajectories } = read;
  const name = importing.masker.text(read.file.path);
  const [first, second] = trajectories;
  if (!first) throw new Refusal('invalid', `${name} is in the ${format} format, but holds no trajectory.`);
  const found = {
    name,
    format,
    trajectories: trajectories.length,
    turns: summary.turns,
    toolCalls: summary.toolCalls,
  };
  const told = (warnings: string[]): string[] => [...warningsOf(summary), ...warnings];

  if (importing.as ? importing.as === 'session' : FROM_CODING_CLI.test(format) && !second) {
    if (second) throw new Refusal('invalid', `${name} holds several trajectories, and a session is one.`);
    const { id, change, warnings } = await importSession(importing, read, first);
    return { ...found, kind: 'session', id, page: `/sessions/${id}`, change, warnings: told(warnings) };
  }
  const runs = await runsOfFile(read, name);
  const { experimentId: id, runIds, change, warnings } = await importRuns(importing, first.suite, runs);
  const place =
    second || first.suite
      ? { kind: 'experiment' as const, id, page: `/labs/experiments/${id}` }
      : asRun(runIds[0] ?? '');
  return { ...found, ...place, change, warnings: told(warnings) };
}

async function importFolder(importing: Importing, files: Map<string, HeldFile>): Promise<ImportResult> {
  const result: ImportResult = { items: [], refused: [], skipped: 0 };
  async function attempt(name: string, work: () => Promise<Imported | null>): Promise<void> {
    try {
      const item = await work();
      if (item) result.items.push(item);
      else result.skipped++;
    } catch (error) {
      if (!isRefusal(error) || (error.code !== 'invalid' && error.code !== 'too_large')) throw error;
      result.refused.push({ name, message: error.message });
    }
  }
  const { jobs, others } = groupPaths([...files.keys()]);
  for (const job of jobs) await attempt(job.folder, () => importHarborJob(importing, job, files));
  for (const file of others.flatMap((path) => files.get(path) ?? [])) {
    await attempt(file.path, async () => {
      const read = mayBeTrajectory(file.path) ? await survey(file, importing.masker) : null;
      return read && importRecognised(importing, read);
    });
  }
  return result;
}

/** Takes the upload in. `finish` then imports it, and must be called. */
export async function beginImport(
  app: App,
  actor: Actor,
  { body, name, experiment, as, skipUnknown }: ImportInput,
): Promise<{ upload: Upload; finish(): Promise<ImportResult> }> {
  requireRole(actor, 'member');
  const importing = { app, actor, experiment, as, masker: await projectMasker(app, actor.projectId) };
  const upload = await Upload.receive(body, name);
  async function read(): Promise<ImportResult> {
    const file = await upload.file();
    if (file.size === 0 && !skipUnknown) throw new Refusal('invalid', `${name} is empty.`);
    const isArchive = await upload.isArchive();
    // An Inspect log is a zip too.
    const found =
      isArchive && /\.(tar|tgz|tar\.gz)$/i.test(name) ? null : await survey(file, importing.masker);
    if (!found && isArchive) return importFolder(importing, await upload.unpack());
    if (!found && skipUnknown) return { items: [], refused: [], skipped: 1 };
    const item = await (found ? importRecognised(importing, found) : keepUnrecognised(importing, file));
    return { items: [item], refused: [], skipped: 0 };
  }
  return { upload, finish: () => read().finally(upload.remove) };
}
