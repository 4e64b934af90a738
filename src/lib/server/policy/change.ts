import { isDeepStrictEqual } from 'node:util';
import type { Policy, PolicyPatch, PolicyRules } from '$lib/protocol/policy';
import { requireRole, type Actor } from '../access/actor';
import { audit } from '../audit/record';
import type { App } from '../platform/app';
import { lockName } from '../platform/db';
import { readPolicy } from './read';
import { policies } from './schema';

export function changePolicy(app: App, actor: Actor, patch: PolicyPatch): Promise<Policy> {
  requireRole(actor, 'admin');
  const { projectId } = actor;
  return app.db.transaction(async (tx) => {
    await lockName(tx, `policy:${projectId}`);
    const old = await readPolicy(tx, projectId);
    const changed = Object.entries(patch).filter(
      ([rule, value]) =>
        value !== undefined && !isDeepStrictEqual(value, old.rules[rule as keyof PolicyRules]),
    );
    if (changed.length === 0) return old;
    const row = {
      rules: { ...old.rules, ...Object.fromEntries(changed) },
      version: old.version + 1,
      changedBy: actor.name,
      changedAt: new Date(),
    };
    await tx
      .insert(policies)
      .values({ projectId, ...row })
      .onConflictDoUpdate({ target: policies.projectId, set: row });
    await audit(tx, actor, 'policy.change', `Version ${row.version}`, Object.fromEntries(changed));
    return { ...row, changedAt: row.changedAt.toISOString() };
  });
}
