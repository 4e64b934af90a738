import { once } from 'node:events';
import { createWriteStream, existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '$lib/domain/refusal';
import { openBackup } from '$lib/server/backup/read';
import { restoreBackup } from '$lib/server/backup/restore';
import { writeBackup } from '$lib/server/backup/write';
import { loadSettings, type Settings } from '$lib/server/platform/config';
import { secretKeyIn } from '../local/data-folder';
import { holderOf, lockFolder } from '../local/folder-lock';
import { endPostgres, privateDatabaseUrl, startPostgres } from '../local/postgres';
import { stopRequest } from '../local/stop-request';
import { print, type JsonOption } from './print';

export interface RestoreOptions extends JsonOption {
  replace?: boolean;
}

const timeStamp = (): string => new Date().toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '-');

/** So that Ctrl-C unwinds, and leaves no server or half of a file behind. */
const untilStopped = (work: Promise<void>): Promise<void> =>
  Promise.race([work, stopRequest().then(() => Promise.reject(new Error('Stopped before the end.')))]);

/** As one that is about to end, so that a `crossrun start` waits for it. */
const holdFolder = ({ dataDir, publicUrl }: Settings): Promise<void> =>
  lockFolder(dataDir, () => ({ pid: process.pid, url: publicUrl, isStopping: true }));

async function withPostgres(dataDir: string, work: (url: string) => Promise<void>): Promise<void> {
  const server = await startPostgres(dataDir);
  try {
    await untilStopped(server.ready.then(() => work(privateDatabaseUrl(dataDir))));
  } finally {
    await server.stop();
  }
}

export async function backup(options: JsonOption, file = `crossrun-${timeStamp()}.tar.gz`): Promise<void> {
  const settings = loadSettings(process.env);
  const { dataDir, databaseUrl } = settings;
  if (existsSync(file)) throw new Refusal('wrong_state', `${file} already exists. Name a new file.`);
  if (!databaseUrl && !existsSync(join(dataDir, 'postgres'))) {
    throw new Refusal('wrong_state', `${dataDir} holds no database. Set CROSSRUN_DATA or DATABASE_URL.`);
  }
  if (!settings.secretKey && !existsSync(join(dataDir, 'secret.key'))) {
    throw new Refusal(
      'wrong_state',
      `${dataDir} holds no secret key. Set CROSSRUN_DATA or CROSSRUN_SECRET_KEY.`,
    );
  }
  const draft = `${file}.${process.pid}.partial`;
  const to = createWriteStream(draft, { flags: 'wx', mode: 0o600, flush: true });
  await once(to, 'open').catch(({ code }: NodeJS.ErrnoException) => {
    throw new Refusal('invalid', `${file} cannot be written (${code}).`);
  });
  const write = (url: string): Promise<void> =>
    writeBackup(url, settings.secretKey ?? secretKeyIn(dataDir), to);
  try {
    if (databaseUrl || (await holderOf(dataDir))?.isStopping === false) {
      await untilStopped(write(databaseUrl ?? privateDatabaseUrl(dataDir)));
    } else {
      await holdFolder(settings);
      await withPostgres(dataDir, write);
    }
    renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
  print(options, { file }, `Saved ${file}. It holds the secret key, so keep it as you would a password.`);
}

export async function restore(file: string, { replace = false, json }: RestoreOptions): Promise<void> {
  const settings = loadSettings(process.env);
  const { dataDir, databaseUrl } = settings;
  const saved = await openBackup(file);
  const { secretKey, createdAt } = saved.manifest;
  if (settings.secretKey && settings.secretKey !== secretKey) {
    throw new Refusal(
      'invalid',
      'The backup holds another secret key than CROSSRUN_SECRET_KEY. Unset it, and the backup’s key is written to the data folder.',
    );
  }
  await holdFolder(settings);

  const [cluster, keyFile] = [join(dataDir, 'postgres'), join(dataDir, 'secret.key')];
  const hasOtherKey = !settings.secretKey && existsSync(keyFile) && secretKeyIn(dataDir) !== secretKey;
  const inTheWay = [
    ...(!databaseUrl && existsSync(cluster) ? ['postgres'] : []),
    ...(hasOtherKey ? ['secret.key'] : []),
  ];
  if (inTheWay.length > 0 && !replace) {
    throw new Refusal(
      'wrong_state',
      `${dataDir} already holds data. Set CROSSRUN_DATA to a new folder, or add --replace.`,
    );
  }

  // A new cluster, of whichever version is installed, which takes the old one's place only when it is whole.
  const scratch = join(dataDir, 'restoring');
  const dropScratch = async (): Promise<void> => {
    await endPostgres(scratch);
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  };
  const aside = join(dataDir, `replaced-${timeStamp()}`);
  try {
    await dropScratch();
    if (databaseUrl) await untilStopped(restoreBackup(databaseUrl, saved, { replace }));
    else {
      await withPostgres(scratch, (url) => restoreBackup(url, saved, { replace }));
      await endPostgres(dataDir);
    }
    if (inTheWay.length > 0) mkdirSync(aside, { mode: 0o700 });
    for (const name of inTheWay) renameSync(join(dataDir, name), join(aside, name));
    if (!settings.secretKey && !existsSync(keyFile))
      writeFileSync(keyFile, `${secretKey}\n`, { mode: 0o600, flush: true });
    if (!databaseUrl) renameSync(join(scratch, 'postgres'), cluster);
  } finally {
    await dropScratch();
  }
  const replaced = inTheWay.length > 0 ? aside : null;
  const kept = replaced ? `\nWhat it replaced is in ${replaced}. Delete that once all is well.` : '';
  print(
    { json },
    { createdAt, replaced },
    `Restored the backup of ${createdAt}. Crossrun can be started.${kept}`,
  );
}
