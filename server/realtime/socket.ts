import type { Server, Socket } from 'socket.io';
import type { z } from 'zod';
import { LIMITS } from '$lib/domain/limits';
import { tooFrequent } from '$lib/domain/refusal';
import { parse } from '$lib/protocol/operation';
import type { SocketEvents, SocketRequests } from '$lib/protocol/socket';
import type { Ack } from '$lib/protocol/streams';
import type { Actor } from '$lib/server/access/actor';
import type { App } from '$lib/server/platform/app';
import { admissionOf, senderOf } from '../http/admission';
import { refusalFor } from '../http/errors';
import { Allowance } from '../http/rates';

interface SocketData {
  actor: Actor;
  /** What it signed in with, kept to check again when access changes. */
  credentials: Record<string, string>;
  /** Its requests are answered in order, so that an unsubscribe never overtakes its subscribe. */
  turn: Promise<unknown>;
  waiting: number;
  allowance: Allowance;
}

export type Io = Server<SocketRequests, SocketEvents, object, SocketData>;
export type MemberSocket = Socket<SocketRequests, SocketEvents, object, SocketData>;

const { socketMessagesPerSecond, socketMessagesAtOnce } = LIMITS;

export function socketData(actor: Actor, credentials: Record<string, string>): SocketData {
  return {
    actor,
    credentials,
    turn: Promise.resolve(),
    waiting: 0,
    allowance: new Allowance(socketMessagesPerSecond, socketMessagesAtOnce),
  };
}

/** A transport is unwritable from a send until the kernel has taken it, and then emits `ready`. */
export function isWritable(socket: MemberSocket): boolean {
  return socket.conn.transport.writable;
}

function charge(app: App, { waiting, allowance, actor }: SocketData): void {
  if (waiting >= socketMessagesAtOnce || !allowance.take())
    throw tooFrequent(`A socket can send at most ${socketMessagesPerSecond} messages a second.`);
  admissionOf(app).rate.charge(senderOf(actor));
}

/** Answers one kind of request with what `handle` returns. Whatever is wrong with a message, only its sender hears of it. */
export function answer<Schema extends z.ZodType>(
  app: App,
  socket: MemberSocket,
  event: keyof SocketRequests,
  schema: Schema,
  handle: (message: z.output<Schema>, actor: Actor, share: App) => unknown,
): void {
  socket.on(event, (...args: unknown[]) => {
    const last = args.at(-1);
    const reply = (ack: Ack): void => {
      if (typeof last === 'function') (last as (ack: Ack) => void)(ack);
      else if (!ack.ok) socket.volatile.emit('refused', { event, error: ack.error });
    };
    const refuse = (error: unknown): void => reply({ ok: false, error: refusalFor(error, app.log).toJSON() });
    const { data } = socket;
    try {
      charge(app, data);
    } catch (error) {
      return refuse(error);
    }
    data.waiting++;
    data.turn = data.turn
      .then(async () => {
        const [admission, { projectId }] = [admissionOf(app), data.actor];
        await admission.pacer.turn(projectId);
        if (!socket.connected) return;
        const result = await handle(parse(schema, args[0]), data.actor, admission.share(projectId));
        reply({ ok: true, ...(result as object | undefined) });
      })
      .catch(refuse)
      .finally(() => data.waiting--);
  });
}
