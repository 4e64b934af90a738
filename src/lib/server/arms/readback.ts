import { and, eq, isNotNull, lte, sql } from 'drizzle-orm';
import { found } from '$lib/domain/refusal';
import type { AskedReadback, Owner, Readback } from '$lib/protocol/arms';
import type { ByRevision } from '$lib/protocol/revision-query';
import { requireRole, type Actor } from '../access/actor';
import { hintDispatch } from '../dispatches/hints';
import { handovers } from '../dispatches/schema';
import { experimentVersion, getExperiment } from '../experiments/read';
import { arms } from '../experiments/schema';
import { findOwnAgents, type ServedAgent } from '../own-agents/read';
import type { App } from '../platform/app';
import { askDue } from '../services/ask';
import { findOffers, type Offer } from './answers';

/** What is not asked within this time is left to the workers. */
const ASK_FOR_MS = 5_000;

function ownerOf({ agent, content: { own, service } }: Offer, served: ServedAgent[]): Owner {
  if (service) return { kind: 'service', name: service.connection, userId: null };
  if (!own) return { kind: 'workers', name: 'The workers', userId: null };
  const known = served.find(({ key }) => key === agent);
  return { kind: 'dev', name: known?.owner ?? 'nobody', userId: known?.ownerId ?? null };
}

export async function getReadback(app: App, actor: Actor, input: ByRevision): Promise<Readback> {
  const experiment = await getExperiment(app, actor, input);
  const { id, revision, saved } = experiment;
  const offers = await findOffers(app.db, and(eq(arms.experimentId, id), eq(arms.revision, revision)));
  const served = offers.some(({ content }) => content.own)
    ? await findOwnAgents(app.db, actor.projectId)
    : [];
  return {
    revision,
    saved,
    arms: experiment.arms.map((arm) => {
      const offer = found(
        offers.find((one) => one.id === arm.id),
        'arm',
      );
      return { ...arm, version: offer.version, owner: ownerOf(offer, served) };
    }),
  };
}

/** A `crossrun dev` keeps an ending only until it is delivered, so waking it is all the asking that it needs. */
export async function askForReadback(
  app: App,
  actor: Actor,
  { id, revision }: ByRevision,
): Promise<AskedReadback> {
  requireRole(actor, 'member');
  const { db } = app;
  await experimentVersion(db, actor, id);
  hintDispatch(app, `owners:${actor.projectId}`);
  const ofServices = and(eq(handovers.experimentId, id), isNotNull(handovers.service));
  await db
    .update(handovers)
    .set({ askAt: sql`now()` })
    .where(ofServices);
  const asked = await askDue(app, ofServices, ASK_FOR_MS);
  const left = and(ofServices, isNotNull(handovers.fingerprint), lte(handovers.askAt, sql`now()`));
  return {
    ...(await getReadback(app, actor, { id, revision })),
    ...asked,
    pending: await db.$count(handovers, left),
  };
}
