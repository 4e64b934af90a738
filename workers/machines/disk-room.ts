import { statfsSync } from 'node:fs';
import { join } from 'node:path';

const MIB = 2 ** 20;
/** Below `toStart` a worker takes no trial. Below `toGoOn`, a trial's writes may have failed. */
const LEAST_BYTES = { toStart: 16 * MIB, toGoOn: MIB };

/** Whether the disk that holds the workspaces has room. */
export function hasRoom(dataDir: string, purpose: keyof typeof LEAST_BYTES): boolean {
  const { bavail, bsize, files, ffree } = statfsSync(join(dataDir, 'workspaces'));
  // Some file systems count no entries.
  return (files > 0 ? Math.min(bavail, ffree) : bavail) * bsize >= LEAST_BYTES[purpose];
}
