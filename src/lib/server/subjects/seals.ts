import { and, eq, or } from 'drizzle-orm';
import type { Issue } from '$lib/domain/refusal';
import { pathClash } from '$lib/formats/file-trees';
import type { AssetContent } from '$lib/protocol/definitions';
import type { WorkspaceFile } from '$lib/protocol/fields';
import type { SealedInput, SubjectContent } from '$lib/protocol/subjects';
import { mountedFiles } from '../definitions/assets';
import { unusable } from '../definitions/issues';
import { findDefinitions, type Saved } from '../definitions/read';
import { ofKind } from '../definitions/save';
import { definitions, definitionVersions } from '../definitions/schema';
import type { Db } from '../platform/db';
import { hashOf } from '../platform/hash';

type Assets = ReadonlyMap<string, Saved<'asset'>>;

/** Of its files alone: a new description changes no result. */
function sealOf({ version, content }: Saved<'asset'>): NonNullable<SealedInput['seal']> {
  const files = content.files.map(({ path, hash, executable }) => `${hash} ${Boolean(executable)} ${path}`);
  return { version, hash: hashOf(files.sort()) };
}

export function hasChanged({ seal }: SealedInput, asset: Saved<'asset'>): boolean {
  return seal !== undefined && seal.hash !== sealOf(asset).hash;
}

export function findInputs(db: Db, projectId: string, subjects: readonly SubjectContent[]): Promise<Assets> {
  const keys = subjects.flatMap(({ inputs = [] }) => inputs.map(({ key }) => key));
  return findDefinitions(db, projectId, 'asset', keys);
}

/** An input keeps the seal that it has in `sealed`, so that no other edit accepts changed data unseen. */
export function sealInputs(
  content: SubjectContent,
  assets: Assets,
  sealed: readonly SealedInput[] = [],
): { content: SubjectContent; issues: Issue[] } {
  const issues: Issue[] = [];
  const inputs = content.inputs?.map((input, index): SealedInput => {
    const asset = assets.get(input.key);
    const message = unusable('asset', input.key, asset);
    if (message) issues.push({ path: `inputs.${index}`, message });
    return { ...input, seal: sealed.find(({ key }) => key === input.key)?.seal ?? (asset && sealOf(asset)) };
  });
  const files = [...mountedFiles({ assets: inputs }, (key) => assets.get(key)?.content), ...content.files];
  const clash = pathClash(files.map(({ path }) => path));
  if (clash) issues.push({ path: 'inputs', message: clash });
  return { content: { ...content, inputs }, issues };
}

export async function staleIssues(
  db: Db,
  projectId: string,
  subjects: readonly { path: string; key: string; content: SubjectContent }[],
): Promise<Issue[]> {
  const assets = await findInputs(
    db,
    projectId,
    subjects.map(({ content }) => content),
  );
  return subjects.flatMap(({ path, key, content }) =>
    (content.inputs ?? []).flatMap((input) => {
      const asset = assets.get(input.key);
      if (!asset || !hasChanged(input, asset)) return [];
      const cause = `its input "${input.key}" was sealed at version ${input.seal?.version}, and version ${asset.version} has other files`;
      const remedy = `Reseal it as a new version, on its page or with \`crossrun simulations reseal ${key}\`, and launch that.`;
      return { path, message: `The simulation "${key}" is stale: ${cause}. ${remedy}` };
    }),
  );
}

/** As they were sealed, whatever has become of the assets since. */
export async function sealedFiles(
  db: Db,
  projectId: string,
  inputs: readonly SealedInput[] = [],
): Promise<WorkspaceFile[]> {
  if (inputs.length === 0) return [];
  const versions = inputs.map(({ key, seal }) =>
    and(eq(definitions.key, key), eq(definitionVersions.number, seal?.version ?? 0)),
  );
  const rows = await db
    .select({ key: definitions.key, content: definitionVersions.content })
    .from(definitions)
    .innerJoin(definitionVersions, eq(definitionVersions.definitionId, definitions.id))
    .where(and(ofKind(projectId, 'asset'), or(...versions)));
  const contents = new Map(rows.map(({ key, content }) => [key, content as AssetContent]));
  return mountedFiles({ assets: [...inputs] }, (key) => contents.get(key));
}
