import { and, lt, sql } from 'drizzle-orm';
import { arms } from '../experiments/schema';
import { secondsAgo } from '../own-agents/read';
import type { App } from '../platform/app';
import { every } from '../platform/every';
import { askDue } from '../services/ask';
import { ANSWER_WITHIN_MS } from '../webhooks/post';
import { findOffers } from './answers';
import { settleOffers } from './offer';

const EVERY_MS = 5_000;

/** Finishes the starts whose process ended between their two phases. */
export async function offerForgottenArms(app: App): Promise<void> {
  const forgotten = and(
    sql`${arms.state} = 'offered'`,
    lt(arms.offeredAt, secondsAgo(ANSWER_WITHIN_MS / 1000)),
  );
  await settleOffers(app, await findOffers(app.db, forgotten));
}

/** What outside owners must be asked while no request or trial is there to do it. */
export function startOwnerChores(app: App): () => void {
  const stops = [
    every(EVERY_MS, app.log, () => offerForgottenArms(app)),
    every(EVERY_MS, app.log, () => askDue(app, undefined, EVERY_MS)),
  ];
  return () => stops.forEach((stop) => stop());
}
