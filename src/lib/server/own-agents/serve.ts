import { and, eq, gte, inArray, lt, ne, or, sql } from 'drizzle-orm';
import { addressOf, OWN_LIMITS } from '$lib/domain/own-agents';
import { Refusal } from '$lib/domain/refusal';
import type { CopyState, Orders } from '$lib/protocol/own-agents';
import { requireRole, type Actor } from '../access/actor';
import { definitions, definitionVersions } from '../definitions/schema';
import { hintDispatch } from '../dispatches/hints';
import { claimDispatch, isOpen } from '../dispatches/hold';
import { dispatches } from '../dispatches/schema';
import { arms, experiments } from '../experiments/schema';
import type { App } from '../platform/app';
import { among, type Db } from '../platform/db';
import { secondsAgo } from './read';
import { copies, ownAgents } from './schema';

const addressesOf = (versions: CopyState['serves']): string[] =>
  versions.map(({ key, hash }) => addressOf(key, hash));

/** A copy's word counts only for the keys that are its member's. */
async function ownedVersions(db: Db, actor: Actor, { serves }: CopyState): Promise<CopyState['serves']> {
  const rows = await db
    .select({ key: definitions.key })
    .from(ownAgents)
    .innerJoin(definitions, eq(definitions.id, ownAgents.id))
    .where(and(eq(ownAgents.projectId, actor.projectId), eq(ownAgents.ownerId, actor.userId)));
  const keys = new Set(rows.map(({ key }) => key));
  return serves.filter(({ key }) => keys.has(key));
}

/** Answers whether this socket has been connected for long enough to tell that another copy is away. */
async function hear(
  db: Db,
  { projectId, userId }: Actor,
  { copy: id, host, serves }: CopyState,
  socketId: string,
): Promise<boolean> {
  const declares = serves.filter(({ current }) => current).map(({ key }) => key);
  const told = { host, serves: addressesOf(serves), declares, socketId, state: 'connected' as const };
  const connectedAt = sql`case when ${copies.socketId} = ${socketId} then ${copies.connectedAt} else now() end`;
  const [row] = await db
    .insert(copies)
    .values({ id, projectId, userId, ...told })
    .onConflictDoUpdate({
      target: copies.id,
      set: { ...told, connectedAt, heardAt: sql`now()` },
      setWhere: and(eq(copies.projectId, projectId), eq(copies.userId, userId)),
    })
    .returning({ isSettled: sql<boolean>`${copies.connectedAt} < ${secondsAgo(OWN_LIMITS.graceSeconds)}` });
  if (!row) throw new Refusal('forbidden', 'This copy of crossrun dev belongs to another member.');
  return row.isSettled;
}

/** Gives up the runs of copies that have ended, and those of long-silent ones that this copy can run instead. */
async function relieve(app: App, actor: Actor, gone: string[], addresses: string[]): Promise<void> {
  if (gone.length + addresses.length === 0) return;
  const { db } = app;
  const members = and(eq(copies.projectId, actor.projectId), eq(copies.userId, actor.userId));
  if (gone.length > 0) {
    await db
      .update(copies)
      .set({ state: 'gone' })
      .where(and(members, among(copies.id, gone)));
  }
  const silent = db
    .select({ id: copies.id })
    .from(copies)
    .where(and(members, lt(copies.heardAt, secondsAgo(OWN_LIMITS.graceSeconds))));
  const unattended = or(
    among(dispatches.holderId, gone),
    and(among(dispatches.address, addresses), inArray(dispatches.holderId, silent)),
  );
  const given = await db
    .update(dispatches)
    .set({ abandoned: true })
    .where(
      and(
        eq(dispatches.projectId, actor.projectId),
        eq(dispatches.holderUserId, actor.userId),
        unattended,
        isOpen,
      ),
    )
    .returning({ id: dispatches.id });
  for (const { id } of given) hintDispatch(app, `dispatch:${id}`);
}

async function pinnedAmong(db: Db, projectId: string, addresses: string[]): Promise<string[]> {
  if (addresses.length === 0) return [];
  const hash = sql<string | null>`${definitionVersions.content} -> 'own' ->> 'hash'`;
  const rows = await db
    .selectDistinct({ key: arms.agent, hash })
    .from(experiments)
    .innerJoin(arms, and(eq(arms.experimentId, experiments.id), gte(arms.revision, experiments.revision)))
    .innerJoin(definitionVersions, eq(definitionVersions.id, arms.subjectVersionId))
    .where(and(eq(experiments.projectId, projectId), ne(experiments.status, 'complete')));
  const pinned = new Set(rows.map((row) => addressOf(row.key, row.hash ?? '')));
  return addresses.filter((address) => pinned.has(address));
}

/** Hears a copy's state, and answers with how it should change. It claims one run at a time, so that copies share. */
export async function serveCopy(app: App, actor: Actor, given: CopyState, socketId: string): Promise<Orders> {
  requireRole(actor, 'member');
  const { db } = app;
  const state = { ...given, serves: await ownedVersions(db, actor, given) };
  const addresses = addressesOf(state.serves);
  const isSettled = await hear(db, actor, state, socketId);
  await relieve(app, actor, state.gone, isSettled ? addresses : []);

  const held = await db
    .select({ id: dispatches.id })
    .from(dispatches)
    .where(and(eq(dispatches.holderId, state.copy), isOpen));
  const open = held.map(({ id }) => id);
  // A claim whose answer was lost is told again.
  const untold = open.filter((id) => !state.holds.includes(id));
  const start =
    untold.length > 0 ? await db.select().from(dispatches).where(among(dispatches.id, untold)) : [];
  const claimed =
    state.hasRoom && start.length === 0 && (await claimDispatch(db, actor, state.copy, addresses));
  if (claimed) start.push(claimed);
  return {
    start: start.flatMap(({ id, address, assignment }) =>
      assignment ? [{ id, address, ...assignment }] : [],
    ),
    stop: state.holds.filter((id) => !open.includes(id)),
    pinned: await pinnedAmong(
      db,
      actor.projectId,
      addressesOf(state.serves.filter(({ current }) => !current)),
    ),
  };
}

/** Its socket has closed. It may have connected again by now, through another. */
export async function loseCopy(app: App, projectId: string, socketId: string): Promise<void> {
  await app.db
    .update(copies)
    .set({ state: 'away' })
    .where(
      and(eq(copies.projectId, projectId), eq(copies.socketId, socketId), eq(copies.state, 'connected')),
    );
  hintDispatch(app, `presence:${projectId}`);
}
