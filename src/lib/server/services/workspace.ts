import { buffer } from 'node:stream/consumers';
import { formatBytes } from '$lib/domain/format';
import { plural } from '$lib/domain/text';
import type { Entry } from '$lib/domain/trees';
import { SERVICE_LIMITS, type CarriedFile } from '$lib/protocol/services';
import { readTree } from '../captures/trees';
import { readContents } from '../files/contents';
import type { Db } from '../platform/db';

/** Why this workspace cannot travel in one request. */
function problemOf(entries: readonly Entry[]): string | undefined {
  const { files: most, workspaceBytes } = SERVICE_LIMITS;
  const files = entries.filter((entry) => entry.kind === 'file');
  const link = entries.find(({ kind }) => kind === 'link');
  if (link) return `${link.path} is a symbolic link`;
  if (files.length > most) return `it holds more than ${plural(most, 'file')}`;
  const bytes = files.reduce((sum, { size }) => sum + size, 0);
  return bytes > workspaceBytes ? `it holds more than ${formatBytes(workspaceBytes)}` : undefined;
}

/** A tree's files as a service gets them, or why it cannot. */
export async function carriedFiles(db: Db, projectId: string, tree: string): Promise<CarriedFile[] | string> {
  const { entries } = await readTree(db, projectId, tree);
  const problem = problemOf(entries);
  if (problem) return `The workspace cannot be sent to a service: ${problem}.`;
  const carried: CarriedFile[] = [];
  const files = entries.filter((entry) => entry.kind === 'file');
  for await (const [{ path, mode }, content] of readContents(db, projectId, files)) {
    const bytes = content instanceof Uint8Array ? content : await buffer(content);
    carried.push({ path, base64: bytes.toString('base64'), executable: (mode & 0o100) !== 0 });
  }
  return carried;
}
