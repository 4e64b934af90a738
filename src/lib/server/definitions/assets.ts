import type { Issue } from '$lib/domain/refusal';
import { pathClash } from '$lib/formats/file-trees';
import type { AssetContent, TaskContent } from '$lib/protocol/definitions';
import type { WorkspaceFile } from '$lib/protocol/fields';
import { among, type Db } from '../platform/db';
import { unusable } from './issues';
import { findDefinitions } from './read';
import { definitionVersions } from './schema';

/** The version id of each asset that a launch's tasks mount, by key. */
export type AssetPins = Record<string, string>;

export function mountedFiles(
  { assets = [] }: Pick<TaskContent, 'assets'>,
  contentOf: (key: string) => AssetContent | undefined,
): WorkspaceFile[] {
  return assets.flatMap(({ key, path: folder }) =>
    (contentOf(key)?.files ?? []).map(({ path, hash, executable }) => ({
      path: folder ? `${folder}/${path}` : path,
      hash,
      ...(executable && { executable }),
    })),
  );
}

/** Takes the latest version of every asset that these tasks mount. Each problem is reported once. */
export async function pinAssets(
  db: Db,
  projectId: string,
  tasks: readonly { path: string; key: string; content: TaskContent }[],
): Promise<{ pins: AssetPins; issues: Issue[] }> {
  const mounting = tasks.filter(({ content }) => content.assets?.length);
  const keys = new Set(mounting.flatMap(({ content }) => content.assets?.map(({ key }) => key) ?? []));
  const assets = await findDefinitions(db, projectId, 'asset', [...keys]);
  const issues: Issue[] = [];
  const checked = new Set<string>();
  for (const { path, key, content } of mounting) {
    const mounts = JSON.stringify(content.assets);
    if (checked.has(mounts)) continue;
    checked.add(mounts);
    const problems = [
      ...(content.assets ?? []).map((mount) => unusable('asset', mount.key, assets.get(mount.key))),
      pathClash(mountedFiles(content, (asset) => assets.get(asset)?.content).map((file) => file.path)),
    ];
    for (const problem of problems) {
      if (problem)
        issues.push({ path: `${path}.assets`, message: `The task "${key}" mounts assets. ${problem}` });
    }
  }
  return { pins: Object.fromEntries([...assets].map(([key, { versionId }]) => [key, versionId])), issues };
}

/**
 * Reads pinned assets once, and gives a function that adds their files to a task's own.
 * A task's own file takes the place of an asset's at the same path.
 */
export async function assetMounter(
  db: Db,
  allPins: readonly AssetPins[],
): Promise<<Task extends TaskContent>(task: Task, pins: AssetPins) => Task> {
  const versionIds = allPins.flatMap((pins) => Object.values(pins));
  const { id, content } = definitionVersions;
  const rows =
    versionIds.length > 0
      ? await db.select({ id, content }).from(definitionVersions).where(among(id, versionIds))
      : [];
  const contents = new Map(rows.map((row) => [row.id, row.content as AssetContent]));
  return (task, pins) => {
    if (!task.assets?.length) return task;
    const own = new Set(task.files.map(({ path }) => path));
    const mounted = mountedFiles(task, (key) => contents.get(pins[key] ?? ''));
    return { ...task, files: [...mounted.filter(({ path }) => !own.has(path)), ...task.files] };
  };
}
