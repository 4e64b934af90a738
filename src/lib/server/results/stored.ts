import { and, eq, gte, isNotNull, notExists, sql } from 'drizzle-orm';
import type { Analysis } from '$lib/domain/statistics/analysis';
import type { Basis } from '$lib/domain/statistics/rows';
import { version as release } from '../../../../package.json';
import { experiments } from '../experiments/schema';
import { inRevision } from '../experiments/scope';
import type { App } from '../platform/app';
import { snapshot, type Db } from '../platform/db';
import { readHead, type Head } from './held';
import { readResultRows } from './rows';
import { analyses } from './schema';

/** Fewer runs are read and analysed in a few milliseconds. */
export const STORED_FROM_RUNS = 2_000;

export const isWorthStoring = ({ live, size }: Head): boolean => !live && size >= STORED_FROM_RUNS;

export async function storedAnalysis(db: Db, { scope }: Head, basis: Basis): Promise<Analysis | undefined> {
  const [row] = await db
    .select({ analysis: analyses.analysis })
    .from(analyses)
    .where(
      and(
        eq(analyses.experimentId, scope.experimentId),
        eq(analyses.revision, scope.revision),
        eq(analyses.basis, basis),
        eq(analyses.version, scope.version),
        eq(analyses.release, release),
      ),
    );
  return row?.analysis;
}

export async function storeAnalysis(
  db: Db,
  { scope }: Head,
  version: number,
  analysis: Analysis,
): Promise<void> {
  const set = { version, release, analysis };
  await db
    .insert(analyses)
    .values({ experimentId: scope.experimentId, revision: scope.revision, basis: analysis.basis, ...set })
    .onConflictDoUpdate({ target: [analyses.experimentId, analyses.revision, analyses.basis], set });
}

/** Analyses a large launch that completed while nobody watched, so that its first reader doesn't wait. */
export async function analyseUnread({ db }: App): Promise<void> {
  const { id, projectId, revision } = experiments;
  const stored = and(
    eq(analyses.experimentId, id),
    eq(analyses.revision, revision),
    eq(analyses.release, release),
  );
  const [unread] = await db
    .select({ id, projectId })
    .from(experiments)
    .where(
      and(
        eq(experiments.status, 'complete'),
        isNotNull(experiments.machineKind),
        gte(sql`${experiments.nextPosition} - ${experiments.firstPosition}`, STORED_FROM_RUNS),
        notExists(db.select().from(analyses).where(stored)),
      ),
    )
    .limit(1);
  if (!unread) return;
  const { analyse } = await import('$lib/domain/statistics/analysis');
  const [head, rows] = await snapshot(db, async (tx) => {
    const head = await readHead(tx, unread.projectId, unread);
    return [head, await readResultRows(tx, unread.id, undefined, inRevision(head.scope))] as const;
  });
  await storeAnalysis(db, head, head.version, analyse(rows));
}
