import { LIMITS } from '$lib/domain/limits';
import { Refusal } from '$lib/domain/refusal';
import { roleCovers } from '$lib/domain/roles';
import { whereabouts } from '$lib/protocol/presence';
import type { App } from '$lib/server/platform/app';
import { every } from '$lib/server/platform/every';
import { newId } from '$lib/server/platform/ids';
import type { Redis } from '$lib/server/platform/redis';
import { senderOf } from '../http/admission';
import { Holdings } from '../http/rates';
import { Roster, type Word } from './roster';
import { answer, isWritable, type Io, type MemberSocket } from './socket';

const MERGE_MS = 40;
const REPEAT_EVERY_MS = 4_000;
const SILENT_AFTER_MS = 3 * REPEAT_EVERY_MS;

export interface PresenceService {
  serve(socket: MemberSocket): void;
  close(): void;
}

/** Each process repeats all that it knows now and then, which mends lost messages and shows that it lives. */
export async function startPresence(app: App, io: Io, subscriber: Redis): Promise<PresenceService> {
  const host = newId();
  const channel = `${app.prefix}:presence`;
  const roster = new Roster();
  const held = new Holdings(LIMITS.presentSockets);
  const listeners = new Set<MemberSocket>();
  /** Those who are new, or were too slow for a change, get the whole list when they can take it. */
  const owed = new Set<MemberSocket>();
  let sending: NodeJS.Timeout | undefined;

  function send(): void {
    sending = undefined;
    const changes = new Map(roster.takeChanges());
    const ready = new Map<string, string[]>();
    for (const socket of listeners) {
      const { projectId } = socket.data.actor;
      if (!isWritable(socket)) {
        if (changes.has(projectId)) owed.add(socket);
      } else if (owed.delete(socket)) socket.emit('presence', roster.everyone(projectId));
      else if (changes.has(projectId) && !ready.get(projectId)?.push(socket.id))
        ready.set(projectId, [socket.id]);
    }
    for (const [projectId, change] of changes) {
      const ids = ready.get(projectId);
      if (ids) io.local.to(ids).emit('presence', change);
    }
  }
  const sendSoon = (): void => void (sending ??= setTimeout(send, MERGE_MS));

  function say(word: Omit<Word, 'host'>): void {
    roster.hear({ ...word, host }, Date.now());
    sendSoon();
    if (app.redis.isReady)
      app.redis
        .publish(channel, JSON.stringify({ ...word, host }))
        .catch((error: unknown) => app.log.debug(error));
  }
  const sayAll = (): void => say({ here: roster.of(host), left: [], whole: true });

  await subscriber.subscribe(channel, (message) => {
    const word = JSON.parse(message) as Word;
    if (word.host === host) return;
    const isNew = !roster.isKnown(word.host);
    roster.hear(word, Date.now());
    if (isNew) sayAll();
    sendSoon();
  });
  sayAll();
  const stop = every(REPEAT_EVERY_MS, app.log, () => {
    sayAll();
    roster.forgetSilent(Date.now() - SILENT_AFTER_MS);
  });

  return {
    serve(socket) {
      const sender = senderOf(socket.data.actor);
      answer(app, socket, 'here', whereabouts, (where, { projectId, userId, name, role }) => {
        if (!listeners.has(socket)) {
          // Everyone hears of everyone, so the work grows with the square of their number.
          if (!held.add(sender))
            throw new Refusal(
              'too_large',
              `A token or sign-in can be present in at most ${LIMITS.presentSockets} tabs.`,
            );
          owed.add(socket);
        }
        listeners.add(socket);
        const editing = roleCovers(role, 'member') ? where.editing : undefined;
        const presence = { ...where, editing, id: socket.id, user: { id: userId, name }, at: Date.now() };
        say({ here: [{ host, projectId, presence }], left: [] });
      });
      socket.conn.transport.on('ready', () => owed.has(socket) && sendSoon());
      socket.on('disconnect', () => {
        owed.delete(socket);
        if (!listeners.delete(socket)) return;
        held.remove(sender);
        say({ here: [], left: [socket.id] });
      });
    },
    close() {
      stop();
      say({ here: [], left: [], whole: true });
    },
  };
}
