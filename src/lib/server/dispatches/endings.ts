import { eq, sql } from 'drizzle-orm';
import { shortened } from '$lib/domain/shorten';
import { isLive } from '$lib/domain/status';
import type { ToldEnding } from '$lib/protocol/arms';
import type { HeardEnding } from '$lib/protocol/dispatches';

import type { App } from '../platform/app';
import type { Db } from '../platform/db';
import { hashOf } from '../platform/hash';
import { newId } from '../platform/ids';
import { withLedger, type Ledger } from '../runs/ledger';
import { trials, type RunRow } from '../runs/schema';
import { seal } from '../secrets/cipher';
import type { Masker } from '../secrets/masker';
import { projectMasker } from '../secrets/vault';
import { hintDispatch } from './hints';
import { lockDispatch } from './hold';
import { conflicts, dispatches, handovers, type HandoverRow } from './schema';

export const EVIDENCE_CHARACTERS = 20_000;
/** An owner that never says the same thing twice adds no more than this to one trial. */
const MOST_CONFLICTS = 10;

/** What makes two endings the same. Timing, logs and an error's wording do not count. */
function fingerprintOf(ending: HeardEnding): string {
  if (ending.kind !== 'finished') return ending.kind;
  const { exitCode, stopped, crash, stdout, tree, files = [] } = ending;
  const written = Object.fromEntries(files.map(({ path, base64 }) => [path, base64]));
  // Half of it, or storage would take it for the hash of a content.
  return hashOf([exitCode, stopped, Boolean(crash), stdout.text, tree ?? null, written]).slice(0, 32);
}

function toldOf(ending: HeardEnding, masker: Masker, at: Date): ToldEnding {
  const shown = (text: string): string => shortened(masker.text(text), EVIDENCE_CHARACTERS);
  const { kind } = ending;
  const told = { kind, at: at.toISOString(), answer: null, error: null, exitCode: null, durationMs: null };
  if (kind === 'cancelled') return told;
  if (kind === 'errored') return { ...told, error: shown(ending.error) };
  const { stdout, exitCode, durationMs, stopped, crash } = ending;
  const error = stopped ? 'It reached the time limit.' : crash ? shown(crash) : null;
  return { ...told, answer: shown(stdout.text), exitCode, durationMs, error };
}

export async function lockHandover(tx: Db, id: string): Promise<HandoverRow | undefined> {
  const [row] = await tx.select().from(handovers).where(eq(handovers.id, id)).for('no key update');
  return row;
}

/** Tells the pages of the run and its experiment that its owner has said something, and counts open conflicts. */
export async function announceWord(
  ledger: Ledger,
  run: RunRow,
  id: string,
  changes: Partial<HandoverRow>,
  opened: -1 | 0 | 1,
): Promise<void> {
  const { tx } = ledger;
  ledger.amend(run, {});
  await tx
    .update(handovers)
    .set({ ...changes, words: sql`${handovers.words} + 1` })
    .where(eq(handovers.id, id));
  const arm = ledger.allArms.find((one) => one.id === run.armId);
  if (arm) ledger.amendArm(arm, { conflicts: arm.conflicts + opened });
}

/** An ending that no trial waits for changes nothing that is kept. It is added as a final word or as a conflict. */
async function addLateEnding(app: App, place: HandoverRow, ending: HeardEnding): Promise<void> {
  const { id, runId } = place;
  const masker = await projectMasker(app, place.projectId);
  const fingerprint = fingerprintOf(ending);
  const add = async (ledger: Ledger): Promise<void> => {
    const { tx } = ledger;
    const run = (await ledger.loadByIds([runId])).get(runId);
    const handover = await lockHandover(tx, id);
    if (!run || !handover || handover.fingerprint === fingerprint) return;
    const { trialId, experimentId } = handover;
    const reported = toldOf(ending, masker, ledger.now);
    const [trial] = await tx.select({ status: trials.status }).from(trials).where(eq(trials.id, trialId));
    const isFirst = handover.fingerprint === null;
    // A trial that is lost, or about to be, keeps no ending. One that was stopped differs only from a result.
    const keepsNone = !trial || trial.status === 'lost' || (isFirst && isLive(trial.status));
    if (keepsNone || (isFirst && ending.kind !== 'finished')) {
      if (isFirst) await announceWord(ledger, run, id, { fingerprint, finalWord: reported }, 0);
      return;
    }
    const earlier = await tx
      .select({ fingerprint: conflicts.fingerprint, resolution: conflicts.resolution })
      .from(conflicts)
      .where(eq(conflicts.handoverId, id));
    const isKnown = earlier.some(
      (one) => one.fingerprint === fingerprint && one.resolution?.stands !== 'reported',
    );
    if (isKnown || earlier.length >= MOST_CONFLICTS) return;
    await tx.insert(conflicts).values({
      id: newId(),
      handoverId: id,
      experimentId,
      trialId,
      fingerprint,
      reported,
      sealed: seal(app, JSON.stringify(ending)),
      tree: ending.kind === 'finished' ? ending.tree : null,
    });
    await announceWord(ledger, run, id, isFirst ? { fingerprint } : {}, 1);
  };
  await withLedger(app, place, add, { onlyIfMoved: true });
}

/** The one way in for an outside owner's ending, however often and late it comes. Answers whether it is wanted. */
export async function hearEnding(app: App, id: string, ending: HeardEnding): Promise<boolean> {
  const fingerprint = fingerprintOf(ending);
  const { dispatch, handover } = await app.db.transaction(async (tx) => {
    const dispatch = await lockDispatch(tx, id);
    if (!dispatch?.isOpen) return { dispatch, handover: await lockHandover(tx, id) };
    await tx
      .update(dispatches)
      .set({ ending: seal(app, JSON.stringify(ending)) })
      .where(eq(dispatches.id, id));
    await tx.update(handovers).set({ fingerprint }).where(eq(handovers.id, id));
    return { dispatch };
  });
  if (dispatch?.isOpen) hintDispatch(app, `dispatch:${id}`);
  if (handover && handover.fingerprint !== fingerprint) await addLateEnding(app, handover, ending);
  return dispatch?.isWanted ?? false;
}
