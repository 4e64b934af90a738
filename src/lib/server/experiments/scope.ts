import { and, eq, sql, type SQL, type SQLWrapper } from 'drizzle-orm';
import { found } from '$lib/domain/refusal';
import type { ByRevision } from '$lib/protocol/revision-query';
import type { Db } from '../platform/db';
import { runs } from '../runs/schema';
import { experiments, revisions } from './schema';

/** One revision's runs, which are a range of its experiment's positions. */
export interface RunScope {
  experimentId: string;
  /** Of the stream `experiment:ID`. */
  version: number;
  revision: number;
  /** Null for an experiment that was not launched. */
  revisionId: string | null;
  isCurrent: boolean;
  from: number;
  /** The position after the last. Null for the current revision, which can still grow. */
  to: number | null;
}

/** A condition on `revisions`. */
export function isRevision(experimentId: string | SQLWrapper, number: number | SQLWrapper): SQL | undefined {
  return and(eq(revisions.experimentId, experimentId), eq(revisions.number, number));
}

/** The revision that was asked for, or else the current one. Also the check that the experiment is the project's. */
export async function runScope(db: Db, projectId: string, { id, revision }: ByRevision): Promise<RunScope> {
  const [row] = await db
    .select({
      version: experiments.version,
      current: experiments.revision,
      revisionId: revisions.id,
      from: revisions.firstPosition,
      closed: revisions.closed,
    })
    .from(experiments)
    .leftJoin(revisions, isRevision(experiments.id, revision ?? experiments.revision))
    .where(and(eq(experiments.id, id), eq(experiments.projectId, projectId)));
  const { version, current, revisionId, from, closed } = found(row, 'experiment');
  const isCurrent = (revision ?? current) === current;
  if (!isCurrent) found(revisionId, 'revision');
  const to = isCurrent ? null : (closed?.nextPosition ?? 0);
  return {
    experimentId: id,
    version,
    revision: revision ?? current,
    revisionId,
    isCurrent,
    from: from ?? 0,
    to,
  };
}

/** Whether the scope is all of the experiment's runs, as it is until a second revision is started. */
export function isWhole({ from, to }: RunScope): boolean {
  return from === 0 && to === null;
}

/** A condition on a run's position. It doesn't name the experiment. */
export function inRevision(scope: RunScope, position: SQLWrapper = runs.position): SQL {
  if (isWhole(scope)) return sql`true`;
  const { from, to } = scope;
  return to === null ? sql`${position} >= ${from}` : sql`(${position} >= ${from} and ${position} < ${to})`;
}

/** A condition on `runs`: the revision's own, children included. */
export function ofScope(scope: RunScope): SQL {
  return sql`(${runs.experimentId} = ${scope.experimentId} and ${inRevision(scope)})`;
}
