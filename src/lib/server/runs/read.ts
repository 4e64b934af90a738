import { and, eq, gt, sql } from 'drizzle-orm';
import { z } from 'zod';
import { found } from '$lib/domain/refusal';
import { usageOf } from '$lib/domain/usage';
import type { List, Paging } from '$lib/protocol/operation';
import type { RunDetail, Trial } from '$lib/protocol/runs';
import type { Actor } from '../access/actor';
import { handovers } from '../dispatches/schema';
import { arms, experiments } from '../experiments/schema';
import type { App } from '../platform/app';
import type { Db } from '../platform/db';
import { pageOf, readCursor } from '../platform/pages';
import { runs, trials } from './schema';
import { runColumns, trialOf } from './views';

const ownerWords = sql<number>`(
  select coalesce(sum(${handovers.words}), 0)::int from ${handovers} where ${handovers.runId} = ${runs.id})`;

export async function findRun(db: Db, projectId: string, id: string): Promise<RunDetail | undefined> {
  const [joined] = await db
    .select({
      run: runColumns,
      row: runs,
      experimentName: experiments.name,
      colour: arms.colour,
      earlier: sql<number | null>`nullif(${arms.revision}, ${experiments.revision})`,
      ownerWords,
    })
    .from(runs)
    .innerJoin(experiments, eq(experiments.id, runs.experimentId))
    .leftJoin(arms, eq(arms.id, runs.armId))
    .where(and(eq(runs.id, id), eq(runs.projectId, projectId)));
  if (!joined) return undefined;
  const { run, row, experimentName, colour, earlier } = joined;
  return {
    ...run,
    ...usageOf(row),
    experiment: {
      id: row.experimentId,
      name: experimentName,
      ...(earlier !== null && { revision: earlier }),
    },
    origin: row.origin,
    parentId: row.parentId,
    commentCount: row.commentCount,
    ownerWords: joined.ownerWords,
    detailsVersion: row.detailsVersion,
    colour,
    createdAt: row.createdAt.toISOString(),
    startedAt: row.startedAt?.toISOString() ?? null,
    endedAt: row.endedAt?.toISOString() ?? null,
    streamVersion: row.streamVersion,
  };
}

export async function getRun(app: App, actor: Actor, { id }: { id: string }): Promise<RunDetail> {
  return found(await findRun(app.db, actor.projectId, id), 'run');
}

export async function listTrials(
  app: App,
  actor: Actor,
  { id, limit, cursor }: Paging & { id: string },
): Promise<List<Trial>> {
  const [run] = await app.db
    .select({ total: runs.trialCount })
    .from(runs)
    .where(and(eq(runs.id, id), eq(runs.projectId, actor.projectId)));
  const { total } = found(run, 'run');
  const rows = await app.db
    .select()
    .from(trials)
    .where(and(eq(trials.runId, id), gt(trials.number, readCursor(cursor, z.int32()) ?? 0)))
    .orderBy(trials.number)
    .limit(limit + 1);
  return pageOf(rows.map(trialOf), limit, total, (last) => last.number);
}

export async function getTrial(app: App, actor: Actor, { id }: { id: string }): Promise<Trial> {
  const [row] = await app.db
    .select({ trial: trials })
    .from(trials)
    .innerJoin(runs, eq(runs.id, trials.runId))
    .where(and(eq(trials.id, id), eq(runs.projectId, actor.projectId)));
  return trialOf(found(row, 'trial').trial);
}
