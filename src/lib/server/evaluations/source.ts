import { eq, sql } from 'drizzle-orm';
import { found, Refusal } from '$lib/domain/refusal';
import type { MachineKind } from '$lib/protocol/machines';
import { experiments, revisions } from '../experiments/schema';
import { runScope, type RunScope } from '../experiments/scope';
import type { Db } from '../platform/db';

export interface Source {
  scope: RunScope;
  name: string;
  /** Null for an experiment that was not launched. */
  machine: MachineKind | null;
}

/** One revision of an experiment, whose runs have all ended. */
export async function sourceOf(
  tx: Db,
  projectId: string,
  { experimentId: id, revision }: { experimentId: string; revision?: number },
): Promise<Source> {
  const scope = await runScope(tx, projectId, { id, revision });
  const [row] = await tx
    .select({
      name: experiments.name,
      status: experiments.status,
      machine: sql<MachineKind | null>`${revisions.machine} ->> 'kind'`,
    })
    .from(experiments)
    .leftJoin(revisions, eq(revisions.id, scope.revisionId ?? ''))
    .where(eq(experiments.id, id));
  const { status, ...source } = found(row, 'experiment');
  if (scope.isCurrent && status !== 'complete')
    throw new Refusal('wrong_state', 'This experiment is not complete. Wait for it, or cancel it first.');
  return { scope, ...source };
}
