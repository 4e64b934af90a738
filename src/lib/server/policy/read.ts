import { eq } from 'drizzle-orm';
import type { Policy } from '$lib/protocol/policy';
import type { Actor } from '../access/actor';
import type { App } from '../platform/app';
import type { Db } from '../platform/db';
import { policies } from './schema';

export async function readPolicy(db: Db, projectId: string): Promise<Policy> {
  const [row] = await db.select().from(policies).where(eq(policies.projectId, projectId));
  return {
    rules: row?.rules ?? { subjects: null, models: null, machines: null, maxRuns: null, maxSpendUsd: null },
    version: row?.version ?? 0,
    changedBy: row?.changedBy ?? null,
    changedAt: row?.changedAt.toISOString() ?? null,
  };
}

export function getPolicy({ db }: App, { projectId }: Actor): Promise<Policy> {
  return readPolicy(db, projectId);
}
