import { LIMITS } from '$lib/domain/limits';
import type { Directory } from '$lib/protocol/lineage';
import type { Client } from '$lib/sdk/client';
import { revisionIn } from '../revisions/address';

export const ROWS_AT_A_TIME = 50;

export interface DirectoryView {
  call: 'GET /experiments/:id/directory' | 'GET /runs/:id/related';
  id: string;
  rows: number;
  revision?: number;
}

export function viewOf(call: DirectoryView['call'], id: string, url: URL): DirectoryView {
  return {
    call,
    id,
    revision: revisionIn(url),
    rows: Math.max(ROWS_AT_A_TIME, Math.trunc(Number(url.searchParams.get('rows'))) || 0),
  };
}

/** The first rows, in as many calls as it takes. Its version is that of the first call. */
export async function loadDirectory(
  api: Client,
  { call, id, revision, rows }: DirectoryView,
  signal?: AbortSignal,
): Promise<Directory> {
  const page = (had: number, cursor?: string): Promise<Directory> =>
    api(call, { id, revision, cursor, limit: Math.min(LIMITS.pageSize, rows - had) }, signal);
  const all = await page(0);
  while (all.next && all.items.length < rows) {
    const { items, next } = await page(all.items.length, all.next);
    // The order may have moved between two calls.
    const had = new Set(all.items.map((row) => row.id));
    Object.assign(all, { next, items: [...all.items, ...items.filter((row) => !had.has(row.id))] });
  }
  return all;
}
