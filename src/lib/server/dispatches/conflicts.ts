import { and, desc, eq, exists, isNull, lt, sql, type SQL } from 'drizzle-orm';
import { z } from 'zod';
import { SERVICE } from '$lib/domain/connections';
import { found } from '$lib/domain/refusal';
import { scoreOf } from '$lib/domain/score';
import { shortened } from '$lib/domain/shorten';
import type { Conflict, ConflictQuery, Owner, RunEndings } from '$lib/protocol/arms';
import type { List } from '$lib/protocol/operation';
import type { Actor } from '../access/actor';
import { members, users } from '../access/schema';
import { connections } from '../connections/schema';
import { experimentVersion } from '../experiments/read';
import { arms } from '../experiments/schema';
import type { App } from '../platform/app';
import type { Db } from '../platform/db';
import { pageOf, readCursor } from '../platform/pages';
import { runs, trials } from '../runs/schema';
import { runName } from '../runs/views';
import { EVIDENCE_CHARACTERS } from './endings';
import { conflicts, handovers, type HandoverRow } from './schema';

/** Each holds two answers. */
const MOST_AT_ONCE = 100;

function ownerOf({ service, holderUserId }: HandoverRow, member: string | null): Owner {
  if (service) return { kind: 'service', name: service.connection, userId: null };
  return { kind: 'dev', name: member ?? 'a former member', userId: holderUserId };
}

const ownerGone = sql<boolean>`case when ${handovers.service} is null
  then not exists (select from ${members} where ${members.projectId} = ${handovers.projectId}
    and ${members.userId} = ${handovers.holderUserId} and ${members.role} <> 'viewer')
  else not exists (select from ${connections} where ${connections.projectId} = ${handovers.projectId}
    and ${connections.key} = ${handovers.service} ->> 'connection' and ${connections.provider} = ${SERVICE}) end`;

export async function findConflicts(db: Db, where: SQL | undefined, limit: number): Promise<Conflict[]> {
  const { id, reported, resolution } = conflicts;
  const { title, status, answer, error, exitCode, durationMs, verdicts, endedAt } = trials;
  const rows = await db
    .select({
      id,
      reported,
      resolution,
      ownerGone,
      handover: handovers,
      member: users.name,
      run: { id: runs.id, name: runName },
      trial: { trialId: trials.id, title, status, answer, error, exitCode, durationMs, verdicts, endedAt },
    })
    .from(conflicts)
    .innerJoin(handovers, eq(handovers.id, conflicts.handoverId))
    .innerJoin(trials, eq(trials.id, conflicts.trialId))
    .innerJoin(runs, eq(runs.id, handovers.runId))
    .leftJoin(users, eq(users.id, handovers.holderUserId))
    .where(where)
    .orderBy(desc(conflicts.id))
    .limit(limit);
  return rows.map(({ handover, member, trial: { verdicts, endedAt, ...trial }, ...conflict }) => ({
    ...conflict,
    owner: ownerOf(handover, member),
    kept: {
      ...trial,
      answer: trial.answer && shortened(trial.answer, EVIDENCE_CHARACTERS),
      score: scoreOf(verdicts),
      at: endedAt?.toISOString() ?? null,
    },
    judgedIn: conflict.resolution?.requeued && handover.trialId !== trial.trialId ? handover.trialId : null,
  }));
}

export async function listConflicts(app: App, actor: Actor, query: ConflictQuery): Promise<List<Conflict>> {
  const { db } = app;
  await experimentVersion(db, actor, query.id);
  const limit = Math.min(query.limit, MOST_AT_ONCE);
  const ofRevision =
    query.revision === undefined
      ? undefined
      : exists(
          db
            .select({ id: arms.id })
            .from(handovers)
            .innerJoin(arms, eq(arms.id, handovers.armId))
            .where(and(eq(handovers.id, conflicts.handoverId), eq(arms.revision, query.revision))),
        );
  const matching = and(
    eq(conflicts.experimentId, query.id),
    ofRevision,
    query.open ? isNull(conflicts.resolution) : undefined,
  );
  const before = readCursor(query.cursor, z.string());
  const items = await findConflicts(
    db,
    and(matching, before ? lt(conflicts.id, before) : undefined),
    limit + 1,
  );
  return pageOf(items, limit, await db.$count(conflicts, matching), (last) => last.id);
}

export async function getRunEndings(app: App, actor: Actor, { id }: { id: string }): Promise<RunEndings> {
  const { db } = app;
  const [run] = await db
    .select({ id: runs.id })
    .from(runs)
    .where(and(eq(runs.id, id), eq(runs.projectId, actor.projectId)));
  const ofRun = eq(handovers.runId, found(run, 'run').id);
  const rows = await db
    .select({ handover: handovers, member: users.name })
    .from(handovers)
    .leftJoin(users, eq(users.id, handovers.holderUserId))
    .where(ofRun)
    .orderBy(handovers.id);
  const last = rows.at(-1)?.handover;
  return {
    conflicts: await findConflicts(db, ofRun, MOST_AT_ONCE),
    finalWords: rows.flatMap(({ handover, member }) => {
      const { trialId, finalWord: ending } = handover;
      return ending ? [{ trialId, ending, owner: ownerOf(handover, member) }] : [];
    }),
    trouble: last?.fingerprint === null ? last.trouble : null,
  };
}
