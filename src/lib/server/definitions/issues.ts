import { criterionProblem, missingValues } from '$lib/domain/checks';
import { KINDS } from '$lib/domain/definitions';
import type { Issue } from '$lib/domain/refusal';
import { pathClash } from '$lib/formats/file-trees';
import type { Criterion } from '$lib/protocol/criteria';
import type { DefinitionKind, TaskContent } from '$lib/protocol/definitions';
import type { SubjectContent } from '$lib/protocol/subjects';
import { knownHashes } from '../files/contents';
import { ownKeyProblems } from '../own-agents/keys';
import type { Db } from '../platform/db';
import { findDefinitions } from './read';
import type { Keyed } from './save';

/** Why a launch cannot use what a key names, if it cannot. */
export function unusable(
  kind: DefinitionKind,
  key: string,
  saved?: { archived: boolean },
): string | undefined {
  const { noun } = KINDS[kind];
  if (!saved) return `This project has no ${noun} "${key}".`;
  return saved.archived ? `The ${noun} "${key}" is archived. Restore it, or choose another.` : undefined;
}

export function criteriaIssues(
  criteria: readonly Criterion[],
  path: string,
  taken: readonly Criterion[] = [],
): Issue[] {
  return criteria.flatMap((criterion, index) => {
    const twice = [...taken, ...criteria.slice(0, index)].some(({ key }) => key === criterion.key);
    const message = twice ? `Two criteria have the key "${criterion.key}".` : criterionProblem(criterion);
    return message ? [{ path: `${path}.${index}`, message }] : [];
  });
}

function taskIssues(key: string, task: TaskContent): Issue[] {
  const unfilled = task.checks.flatMap((check, index) =>
    missingValues(check, { ...task, key }).map((name) => ({
      path: `checks.${index}`,
      message: `"${check.key}" needs {{${name}}}, which this task does not have.`,
    })),
  );
  const empty = task.prompt.trim() ? [] : [{ path: 'prompt', message: 'A task needs a prompt.' }];
  return [...empty, ...criteriaIssues(task.checks, 'checks'), ...unfilled];
}

/** Every object in a content that names an upload, whatever the kind. `fields` and schemas are the user's own. */
function* uploadsIn(value: unknown, path: string): Generator<{ path: string; hash: string }> {
  if (typeof value !== 'object' || value === null) return;
  if ('hash' in value && ('path' in value || path === 'rootfs'))
    return yield { path, hash: String(value.hash) };
  for (const [name, inner] of Object.entries(value)) {
    if (!['fields', 'checks', 'criteria', 'env'].includes(name))
      yield* uploadsIn(inner, path ? `${path}.${name}` : name);
  }
}

/** For each entry, what its schema cannot see: paths are within its content. */
export async function contentIssues<Kind extends DefinitionKind>(
  db: Db,
  projectId: string,
  kind: Kind,
  entries: readonly Keyed<Kind>[],
): Promise<Issue[][]> {
  const parts = entries.map(({ key, content }) => ({
    key,
    content: content as Partial<TaskContent> & { criteria?: Criterion[] } & Pick<SubjectContent, 'chain'>,
    uploads: [...uploadsIn(content, '')],
  }));
  const hashes = parts.flatMap(({ uploads }) => uploads.map(({ hash }) => hash));
  const known = await knownHashes(db, projectId, hashes);
  const assetKeys = new Set(parts.flatMap(({ content }) => content.assets?.map(({ key }) => key) ?? []));
  const assets = await findDefinitions(db, projectId, 'asset', [...assetKeys]);

  const owned =
    kind === 'subject'
      ? await ownKeyProblems(db, projectId, entries as readonly Keyed<'subject'>[])
      : undefined;

  return parts.map(({ key, content, uploads }) => {
    const issues = kind === 'task' ? taskIssues(key, content as TaskContent) : [];
    const report = (path: string, message: string | undefined): void => {
      if (message) issues.push({ path, message });
    };
    report('key', owned?.get(key));
    issues.push(...criteriaIssues(content.criteria ?? [], 'criteria'));
    report('files', pathClash(content.files?.map(({ path }) => path) ?? []));
    content.chain?.forEach((link, index) => {
      if ('files' in link) report(`chain.${index}.files`, pathClash(link.files.map(({ path }) => path)));
    });
    report('verifier.files', pathClash(content.verifier?.files.map(({ path }) => path) ?? []));
    for (const { path, hash } of uploads) {
      if (!known.has(hash)) report(path, 'This file has not been uploaded to this project.');
    }
    content.assets?.forEach((mount, index) =>
      report(`assets.${index}`, unusable('asset', mount.key, assets.get(mount.key))),
    );
    return issues;
  });
}
