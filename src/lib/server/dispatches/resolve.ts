import { and, eq } from 'drizzle-orm';
import { found, invalid, Refusal } from '$lib/domain/refusal';
import { isLive } from '$lib/domain/status';
import { clip } from '$lib/domain/text';
import type { Conflict, ConflictRuling } from '$lib/protocol/arms';
import { ruling, type Ruling } from '$lib/protocol/services';
import { requireRole, type Actor } from '../access/actor';
import { audit } from '../audit/record';
import type { App } from '../platform/app';
import { withLedger, type Ledger } from '../runs/ledger';
import { trials, type RunRow } from '../runs/schema';
import { projectMasker } from '../secrets/vault';
import { findService } from '../services/client';
import { findConflicts } from './conflicts';
import { announceWord, lockHandover } from './endings';
import { conflicts, dispatches, handovers, type ConflictRow, type HandoverRow } from './schema';

const MOST_NOTE_CHARACTERS = 2_000;

async function rulingOf(
  app: App,
  actor: Actor,
  { owner, ownerGone, kept, reported }: Conflict,
  handoverId: string,
  { stands, note }: ConflictRuling,
): Promise<Ruling> {
  if (ownerGone) {
    // Only an owner can vouch for another ending than the one that was judged.
    const message = `Its owner, ${owner.name}, is gone. An admin can close it by letting the kept ending stand.`;
    if (actor.role !== 'admin') throw new Refusal('forbidden', message);
    if (stands !== 'kept') throw invalid([{ path: 'stands', message }]);
    return { stands, note };
  }
  if (owner.kind === 'dev') {
    if (owner.userId !== actor.userId)
      throw new Refusal('forbidden', `Only ${owner.name}, whose agent ran this, can resolve the conflict.`);
    if (!stands) throw invalid([{ path: 'stands', message: 'Say which ending stands: kept or reported.' }]);
    return { stands, note };
  }
  if (stands) {
    const message = `The service "${owner.name}" decides which ending stands. Leave this out, and it is asked.`;
    throw invalid([{ path: 'stands', message }]);
  }
  const service = await findService(app, app.db, actor.projectId, owner.name);
  // Nothing of the verdicts, which a subject never sees.
  const kind = kept.status === 'errored' || kept.status === 'cancelled' ? kept.status : 'finished';
  const answer = await service({
    method: 'POST',
    path: `/runs/${handoverId}/resolve`,
    body: {
      kept: { kind, answer: kept.answer, at: kept.at },
      reported: { kind: reported.kind, answer: reported.answer, at: reported.at },
    },
    answer: ruling,
  });
  if ('trouble' in answer && answer.status === 410)
    return { stands: 'kept', note: 'The service no longer knows this run.' };
  if ('trouble' in answer) throw new Refusal('wrong_state', `${answer.trouble} The conflict stays open.`);
  return answer.value;
}

/** A new trial takes the reported ending to the evaluator, in place of the attempt that it corrects. */
async function requeue(
  ledger: Ledger,
  run: RunRow,
  handover: HandoverRow,
  { sealed }: ConflictRow,
): Promise<void> {
  const { tx } = ledger;
  const { id, projectId, runId, trialId, holderUserId } = handover;
  const [trial] = await tx
    .select({ attempt: trials.attempt, durationMs: trials.durationMs })
    .from(trials)
    .where(eq(trials.id, trialId));
  await tx
    .insert(dispatches)
    .values({ id, projectId, runId, holderUserId, address: '', ending: sealed, resolves: true });
  ledger.amend(run, {
    status: 'queued',
    attemptsUsed: Math.max(0, run.attemptsUsed - 1),
    firstOutcome: trial?.attempt === 1 ? null : run.firstOutcome,
    // The subject ran once, and the new trial brings its time again.
    durationMs: (run.durationMs ?? 0) - (trial?.durationMs ?? 0) || null,
    losses: 0,
    score: null,
    error: null,
    silentSince: null,
  });
}

/** The owner's ruling is added to the conflict. The trial that holds the kept ending stays as it is. */
export async function resolveConflict(app: App, actor: Actor, input: ConflictRuling): Promise<Conflict> {
  requireRole(actor, 'member');
  const { projectId } = actor;
  const named = eq(conflicts.id, input.id);
  const ours = and(named, eq(handovers.projectId, projectId));
  const read = async (): Promise<Conflict> => found((await findConflicts(app.db, ours, 1))[0], 'conflict');
  const shown = await read();
  const resolved = new Refusal('wrong_state', 'This conflict has already been resolved.');
  if (shown.resolution) throw resolved;
  const { experimentId, handoverId } = found(
    (await app.db.select().from(conflicts).where(named))[0],
    'conflict',
  );
  const { stands, note: given } = await rulingOf(app, actor, shown, handoverId, input);
  const note = clip((await projectMasker(app, projectId)).text(given), MOST_NOTE_CHARACTERS);

  await withLedger(app, { experimentId }, async (ledger) => {
    const { tx } = ledger;
    const run = found((await ledger.loadByIds([shown.run.id])).get(shown.run.id), 'run');
    const conflict = found((await tx.select().from(conflicts).where(named))[0], 'conflict');
    if (conflict.resolution) throw resolved;
    if (isLive(run.status))
      throw new Refusal('wrong_state', 'This run is still going. Resolve the conflict once it has settled.');
    // Before the handover's lock, as everywhere. A settled run's dispatch is over.
    await tx.delete(dispatches).where(eq(dispatches.runId, run.id));
    const handover = found(await lockHandover(tx, handoverId), 'conflict');
    // A run's status is that of its last trial, and an earlier revision does no more work.
    const isCurrent = run.trialId === handover.trialId && ledger.arms.some(({ id }) => id === run.armId);
    const requeued = stands === 'reported' && isCurrent;
    if (requeued) await requeue(ledger, run, handover, conflict);
    const by = shown.ownerGone ? actor.name : shown.owner.name;
    const resolution = { stands, note, requeued, by, at: ledger.now.toISOString() };
    await tx.update(conflicts).set({ resolution }).where(named);
    const { fingerprint } = stands === 'reported' ? conflict : handover;
    await announceWord(ledger, run, handoverId, { fingerprint }, -1);
    await audit(tx, actor, 'conflict.resolve', shown.run.name, {
      runId: run.id,
      stands,
      owner: shown.owner.name,
    });
  });
  return read();
}
