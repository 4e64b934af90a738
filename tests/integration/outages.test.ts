import { spawn, type ChildProcess } from 'node:child_process';
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'drizzle-orm';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import type { Actor } from '$lib/server/access/actor';
import { trialTrees } from '$lib/server/captures/record';
import { launchExperiment } from '$lib/server/experiments/launch';
import { loggedPoints, readHistory } from '$lib/server/metrics/history';
import type { App } from '$lib/server/platform/app';
import { isOutage, lockName, openDb } from '$lib/server/platform/db';
import { endStalledTransactions } from '$lib/server/platform/stalled';
import { Masker } from '$lib/server/secrets/masker';
import { runDir } from '../../server/local/data-folder';
import { keep } from '../../server/local/service';
import { TrialCaptures } from '../../workers/captures';
import { HeldTrials } from '../../workers/held-trials';
import { Reporter } from '../../workers/reporter';
import { claimAll, documentOf, newActor } from '../fixtures/engine';
import { openTestApp, scratchDir } from '../support/app';
import { isAlive } from '../support/start';

let app: App;
let actor: Actor;
beforeAll(async () => {
  app = await openTestApp();
  actor = await newActor(app);
});
afterAll(() => app.close());

const { signal } = new AbortController();
const startTrial = async () =>
  (await claimAll(app, (await launchExperiment(app, actor, documentOf(1))).id))[0]!;

/** The next transaction commits, and its connection is lost before it can say so. */
function loseNextAnswer() {
  const transaction = app.db.transaction.bind(app.db);
  const spy = vi.spyOn(app.db, 'transaction').mockImplementationOnce(async (work) => {
    await transaction(work);
    throw Object.assign(new Error('Lost'), { code: 'CONNECTION_CLOSED' });
  });
  onTestFinished(() => spy.mockRestore());
  return spy;
}

test('events whose commit went unanswered are stored once, however long past the lease that is', async () => {
  const work = await startTrial();
  const transactions = loseNextAnswer();
  const impatient = { ...app, config: { ...app.config, leaseSeconds: 0 } };
  await new Reporter(impatient, work, new Masker(), signal, async () => {}).events([
    { type: 'span', name: 'Thinking' },
    { type: 'metrics', step: 0, values: { loss: 1 } },
  ]);
  expect(transactions).toHaveBeenCalledTimes(2);
  const spans = await app.db.execute(sql`select name, status from spans where trial_id = ${work.trialId}`);
  expect([...spans]).toEqual([{ name: 'Thinking', status: 'ok' }]);
  expect(loggedPoints(await readHistory(app, actor, { id: work.runId, key: 'loss' }))).toHaveLength(1);
});

test('a lost connection during the last capture does not cost the trial', async () => {
  const [work, dir] = [await startTrial(), scratchDir()];
  writeFileSync(join(dir, 'result.txt'), 'A day’s work');
  const captures = new TrialCaptures(app, work, dir, { signal });
  loseNextAnswer();
  expect(await captures.after()).toEqual([]);
  expect(await trialTrees(app.db, work)).toEqual(captures.trees);
});

test('leases are renewed while every other connection is taken', async () => {
  const { trialId } = await startTrial();
  const pool = app.db.$client;
  const taken = await Promise.all(Array.from({ length: pool.options.max }, () => pool.reserve()));
  onTestFinished(() => taken.forEach((connection) => connection.release()));
  const held = new HeldTrials(app);
  expect(await held.hold(trialId, (stop) => held.heartbeat().then(() => stop.aborted))).toBe(false);
});

test('a process that freezes in a transaction lets go of its locks, and may try again', async () => {
  const db = openDb(app.config.databaseUrl, 1);
  onTestFinished(() => db.$client.end());
  let next: Promise<void> | undefined;
  const frozen = db.transaction(async (tx) => {
    await lockName(tx, 'ledger');
    await (next = lockName(app.db, 'ledger'));
    await tx.execute(sql`select`);
  });
  await expect(frozen).rejects.toSatisfy(isOutage);
  await next;
});

test('so does one that freezes in the middle of a statement', async () => {
  const db = openDb(app.config.databaseUrl);
  onTestFinished(() => db.$client.end({ timeout: 0 }));
  const stuck = await db.$client.reserve();
  await stuck`begin`;
  await stuck`create temporary table notes (note text)`;
  await stuck`select pg_advisory_xact_lock(7)`;
  // Postgres waits for the rows, and counts the statement as running.
  (await stuck`copy notes from stdin`.writable()).on('error', () => {});

  let hasLock = false;
  const waiting = app.db.execute(sql`select pg_advisory_xact_lock(7)`).then(() => (hasLock = true));
  await expect.poll(() => endStalledTransactions(app.byKey, 0.1).then(() => hasLock)).toBe(true);
  await waiting;
});

test.runIf(process.platform === 'linux')(
  'a full disk keeps no process from being replaced or stopped',
  async () => {
    const dir = scratchDir();
    const children: ChildProcess[] = [];
    let launches = 0;
    const quiet = vi.spyOn(console, 'error').mockImplementation(() => {});
    const kept = keep(dir, {
      name: 'sleeper',
      ending: [],
      launch() {
        if (++launches === 2) throw new Error('Its log cannot be opened.');
        symlinkSync('/dev/full', join(runDir(dir), 'sleeper.pid'));
        children.push(spawn('sleep', ['600']));
        return { child: children.at(-1)!, ready: Promise.resolve() };
      },
    });
    onTestFinished(() => (quiet.mockRestore(), children.forEach((child) => child.kill())));
    children[0]!.kill('SIGKILL');
    await expect.poll(() => children.length).toBe(2);
    await kept.stop();
    expect(isAlive(children[1]!.pid!)).toBe(false);
  },
);
