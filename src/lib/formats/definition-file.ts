import { stat } from 'node:fs/promises';
import { basename, dirname, parse, resolve } from 'node:path';
import { KINDS, type DefinitionKind } from '../domain/definitions';
import { invalid, type Issue } from '../domain/refusal';
import { fileListsOf, isMapping, placeFiles, readYamlFile, type PlaceFile } from './document-files';
import { explainFileError } from './local-files';

export interface DefinitionFile {
  /** With everything local uploaded. Saving checks the rest. */
  definition: { key: unknown; tags: unknown; content: unknown };
  /** Adds the file and line to one of the issues that saving found. */
  locate: (issue: Issue) => Issue;
}

/** Reads one definition, written as in an experiment document. Without a `key`, the file's name is its key. */
export async function readDefinitionFile(
  path: string,
  kind: DefinitionKind,
  placeFile: PlaceFile,
): Promise<DefinitionFile> {
  const yaml = await readYamlFile(path);
  const isBareList = kind === 'rubric' && Array.isArray(yaml.value);
  const document = isBareList ? { criteria: yaml.value } : yaml.value;
  if (!isMapping(document)) {
    throw invalid([{ path, message: `Expected one ${KINDS[kind].noun}, as a YAML or JSON mapping.` }]);
  }
  function locate({ path: inside, message }: Issue): Issue {
    const field = inside.replace(isBareList ? /^content\.criteria\.?/ : /^content\.?/, '');
    return { path: `${path}:${yaml.lineOf(field)}${field && `: ${field}`}`, message };
  }

  const { key = parse(path).name, tags, ...content } = document;
  const folder = resolve(dirname(path));
  const place: PlaceFile =
    kind === 'asset'
      ? async (file) => ({ ...(await placeFile(file)), size: (await stat(file.source)).size })
      : placeFile;
  const lists = [...fileListsOf(content), { owner: content, name: 'buildFiles', path: 'buildFiles' }];
  const issues = await placeFiles(lists, folder, place);
  if (issues.length > 0) throw invalid(issues.map(locate));
  if (typeof content.rootfs === 'string') {
    const source = resolve(folder, content.rootfs);
    await stat(source).catch(explainFileError);
    const placed = await placeFile({ source, path: basename(source), executable: false });
    content.rootfs = { name: placed.path, hash: 'hash' in placed ? placed.hash : undefined };
  }
  return { definition: { key, tags, content }, locate };
}
