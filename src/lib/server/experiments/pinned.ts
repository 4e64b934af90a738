import { eq } from 'drizzle-orm';
import { found } from '$lib/domain/refusal';
import type { DefinitionKind } from '$lib/protocol/definitions';
import type { Saved } from '../definitions/read';
import { pinColumns } from '../definitions/save';
import { definitions, definitionVersions } from '../definitions/schema';
import { among, type Db } from '../platform/db';
import type { Entry, Work } from './preflight';
import { arms, revisions, type ArmRow, type RevisionRow } from './schema';
import { isRevision } from './scope';

export type PinnedEntry<Kind extends DefinitionKind> = Entry<Kind> & { saved: Saved<Kind> };

export interface Pinned extends Work {
  revision: RevisionRow;
  arms: ArmRow[];
  tasks: PinnedEntry<'task'>[];
  agents: PinnedEntry<'subject'>[];
}

/** In the order given, each placed as a document would list it under `input`. */
export async function pinnedEntries<Kind extends DefinitionKind>(
  db: Db,
  input: string,
  versionIds: readonly string[],
): Promise<PinnedEntry<Kind>[]> {
  if (versionIds.length === 0) return [];
  const { id: versionId, number: version, content } = definitionVersions;
  const rows = await db
    .select({ ...pinColumns, versionId, version, content, archived: definitions.archived })
    .from(definitionVersions)
    .innerJoin(definitions, eq(definitions.id, definitionVersions.definitionId))
    .where(among(versionId, versionIds));
  const byId = new Map(rows.map((row) => [row.versionId, row as Saved<Kind>]));
  return versionIds.map((id, index) => {
    const saved = found(byId.get(id), 'pinned version');
    return { path: `${input}.${index}`, key: saved.key, content: saved.content, saved };
  });
}

/** What a revision pins. Its tasks can be many, so they are read only when asked for. The caller has checked the project. */
export async function readPinned(
  db: Db,
  experimentId: string,
  number: number,
  wanted: { tasks: boolean },
): Promise<Pinned> {
  const [row] = await db.select().from(revisions).where(isRevision(experimentId, number));
  const revision = found(row, 'revision');
  const ownArms = await db.select().from(arms).where(eq(arms.revisionId, revision.id)).orderBy(arms.position);
  return {
    revision,
    arms: ownArms,
    tasks: await pinnedEntries<'task'>(db, 'tasks', wanted.tasks ? revision.taskVersionIds : []),
    agents: await pinnedEntries<'subject'>(
      db,
      'agents',
      ownArms.map((arm) => arm.subjectVersionId),
    ),
    machine: { path: 'machine', key: revision.machineKey, content: revision.machine },
    criteria: revision.criteria,
    assets: revision.assets,
  };
}

export function runCount({ revision, arms }: Pinned): number {
  return revision.taskVersionIds.length * arms.length * revision.repeats;
}
