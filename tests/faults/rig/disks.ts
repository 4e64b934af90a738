import { spawnSync } from 'node:child_process';
import { closeSync, mkdirSync, openSync, rmSync, statfsSync, statSync, writeSync } from 'node:fs';
import { dirname, join } from 'node:path';

const MEGABYTES = { servers: 384, workers: 96 };
const TMPFS = 0x01021994;

export type Disk = keyof typeof MEGABYTES;

/**
 * Goes before a command, which then sees two small disks in `dir` that no other process sees.
 * Empty where the system allows no mount namespace: they are then plain folders.
 */
export function withSmallDisks(dir: string): string[] {
  const mounts = Object.entries(MEGABYTES).map(([disk, size]) => {
    mkdirSync(join(dir, disk));
    return `mount -t tmpfs -o size=${size}m ${disk} "$0/${disk}"`;
  });
  const [uid, gid] = [process.getuid?.(), process.getgid?.()];
  const asRoot = uid === 0 ? [] : ['--map-root-user'];
  const asBefore = uid === 0 ? [] : ['unshare', `--map-user=${uid}`, `--map-group=${gid}`];
  const args = [...asRoot, '--mount', 'sh', '-c', `${mounts.join(' && ')} && exec "$@"`, dir, ...asBefore];
  return spawnSync('unshare', [...args, 'true']).status === 0 ? ['unshare', ...args] : [];
}

export function isSmallDisk(path: string) {
  return statfsSync(path).type === TMPFS && statSync(path).dev !== statSync(dirname(path)).dev;
}

/** Takes all the room there is, also what is freed later, until the answer is called. */
export function fill(path: string) {
  if (!isSmallDisk(path)) throw new Error(`${path} is not a disk of the suite's own.`);
  const filler = openSync(join(path, 'filler'), 'w');
  const block = Buffer.alloc(2 ** 20);
  const topUp = () => {
    try {
      for (;;) writeSync(filler, block);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOSPC') throw error;
    }
  };
  topUp();
  const timer = setInterval(topUp, 10);
  return () => {
    clearInterval(timer);
    closeSync(filler);
    rmSync(join(path, 'filler'));
  };
}
