import { and, eq, lt, sql } from 'drizzle-orm';
import type { App } from '../platform/app';
import { among } from '../platform/db';
import { withLedger } from './ledger';
import { runs, trials } from './schema';
import { endTrial, holdsLease } from './transitions';

/** Extends the leases that need it, and answers which of these trials still have one. */
export async function renewLeases(app: App, trialIds: string[]): Promise<Set<string>> {
  const lease = sql`make_interval(secs => ${app.config.leaseSeconds})`;
  const mine = among(trials.id, trialIds);
  // A locked row is skipped, not awaited: the ledger locks trials in another order.
  const rows = await app.db.execute<{ id: string }>(sql`
    with renewed as (
      update ${trials} set lease_until = now() + ${lease} where id in (
        select id from ${trials} where ${mine} and lease_until < now() + ${lease} * 0.8
        for no key update skip locked))
    select id from ${trials} where ${mine} and lease_until is not null`);
  return new Set(rows.map(({ id }) => id));
}

/** Ends the trials whose worker has gone silent, so that their runs are tried again. Answers how many. */
export async function reapLeases(app: App): Promise<number> {
  let reaped = 0;
  const expired = lt(trials.leaseUntil, sql`now()`);
  const stale = await app.db
    .select({ experimentId: runs.experimentId, runIds: sql<string[]>`array_agg(${runs.id})` })
    .from(trials)
    .innerJoin(runs, eq(runs.id, trials.runId))
    .where(expired)
    .groupBy(runs.experimentId);
  for (const { experimentId, runIds } of stale) {
    await withLedger(app, { experimentId }, async (ledger) => {
      const held = await ledger.loadByIds(runIds);
      const stillExpired = await ledger.tx
        .select({ id: trials.id, runId: trials.runId })
        .from(trials)
        .where(and(among(trials.runId, runIds), expired))
        .for('no key update');
      for (const trial of stillExpired) {
        const run = held.get(trial.runId);
        if (!holdsLease(run, trial.id)) continue;
        endTrial(ledger, run, { kind: 'lost', error: 'Its worker stopped answering.' });
        reaped++;
      }
    });
  }
  return reaped;
}
