import { stat } from 'node:fs/promises';
import { join, normalize } from 'node:path';
import { isMapping, type Mapping } from './document-files';

const RELATIVE_FILE = /^(?:\.\/)?\w[\w./-]*\.\w+$/;

const mappingsIn = (list: unknown): Mapping[] => [list].flat().filter(isMapping);
const pathsOf = (owner: Mapping): unknown[] => mappingsIn(owner.files).map(({ path }) => path);

/** Files in the document's folder that an agent's command names, and that no list of placed files holds. */
export async function forgottenFiles(document: Mapping, key: string, folder: string): Promise<string[]> {
  const agent = mappingsIn(document.agents).find((one) => one.key === key);
  if (typeof agent?.command !== 'string') return [];
  const placed = new Set([agent, ...mappingsIn(document.tasks)].flatMap(pathsOf));
  const named = agent.command.split(/[\s'"=;|&]+/).filter((word) => RELATIVE_FILE.test(word));
  const forgotten: string[] = [];
  for (const path of new Set(named.map((word) => normalize(word)))) {
    if (placed.has(path)) continue;
    if ((await stat(join(folder, path)).catch(() => undefined))?.isFile()) forgotten.push(path);
  }
  return forgotten;
}
