import { createReadStream } from 'node:fs';
import { text as readAll } from 'node:stream/consumers';
import { isRefusal, type Issue } from '../domain/refusal';
import type { WorkspaceFile } from '../protocol/fields';
import { explainFileError, listLocalFiles, type LocalFile } from './local-files';
import { textOf, type Bytes } from './text';
import { parseYaml, type YamlDocument } from './yaml-document';

/** Called for all of a document's files at once, and only if all of them exist. */
export type PlaceFile = (file: LocalFile) => Promise<WorkspaceFile>;

export type Mapping = Record<string, unknown>;

export function isMapping(value: unknown): value is Mapping {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export async function* bytesOf(file: string): Bytes {
  try {
    yield* createReadStream(file);
  } catch (error) {
    explainFileError(error, file);
  }
}

export async function readYamlFile(path: string): Promise<YamlDocument> {
  return parseYaml(await readAll(textOf(bytesOf(path), path)), path);
}

/** Where a document may list local paths: `owner[name]`, at `path`. */
export interface FileList {
  owner: unknown;
  name: string;
  path: string;
}

/** Those of one task or subject, which stands at `path` unless it is the whole document. */
export function fileListsOf(owner: unknown, path?: string): FileList[] {
  if (!isMapping(owner)) return [];
  const at = (inner: string): string => (path ? `${path}.${inner}` : inner);
  const links: unknown[] = Array.isArray(owner.chain) ? owner.chain : [];
  return [
    { owner, name: 'files', path: at('files') },
    { owner: owner.verifier, name: 'files', path: at('verifier.files') },
    ...links.map((link, index) => ({ owner: link, name: 'files', path: at(`chain.${index}.files`) })),
  ];
}

/** Replaces the local paths in each list. Returns what is wrong with them, if anything is. */
export async function placeFiles(
  lists: readonly FileList[],
  folder: string,
  placeFile: PlaceFile,
): Promise<Issue[]> {
  const issues: Issue[] = [];
  const listings = new Map<string, Promise<LocalFile[]>>();
  const placings: (() => Promise<void>)[] = [];
  for (const { owner, name, path } of lists) {
    if (!isMapping(owner) || owner[name] == null) continue;
    const entries: (() => unknown)[] = [];
    for (const [place, entry] of [owner[name]].flat().entries()) {
      if (typeof entry !== 'string') {
        entries.push(() => entry);
        continue;
      }
      const listing = listings.get(entry) ?? listLocalFiles(folder, entry);
      listings.set(entry, listing);
      try {
        for (const file of await listing) entries.push(() => placeFile(file));
      } catch (error) {
        if (!isRefusal(error)) throw error;
        issues.push({ path: `${path}.${place}`, message: error.message });
      }
    }
    placings.push(async () => {
      owner[name] = await Promise.all(entries.map((entry) => entry()));
    });
  }
  if (issues.length === 0) await Promise.all(placings.map((place) => place()));
  return issues;
}
