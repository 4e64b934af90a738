import { io, type Socket } from 'socket.io-client';
import { isRoom } from '$lib/domain/streams';
import type { SocketEvents, SocketRequests } from '$lib/protocol/socket';
import type { Connection } from '$lib/sdk/connection';
import { Followers } from '$lib/sdk/followers';

const RETRY_MS = 1_000;

export type Tab = ReturnType<typeof openTab>;

/** The pages' own followers on a socket, as a browser's tab has them. */
export function openTab({ url, token }: Connection) {
  const socket: Socket<SocketEvents, SocketRequests> = io(url, {
    transports: ['websocket'],
    auth: { token },
    forceNew: true,
    reconnectionDelay: 250,
    reconnectionDelayMax: 2_000,
  });
  let wasRefused = false;
  const followers = new Followers({
    subscribe(stream, since, answer) {
      if (!socket.connected) return;
      socket.emit(isRoom(stream) ? 'join' : 'subscribe', { stream, since }, (ack) => {
        if (ack.ok) answer(ack.version);
        else if (ack.error.code === 'not_found') answer(undefined);
        else wasRefused = true;
      });
    },
    unsubscribe: (stream) => socket.connected && socket.emit('unsubscribe', { stream }),
  });
  for (const event of ['frame', 'room'] as const) socket.on(event, (frame) => followers.receive(frame));
  socket.on('gone', ({ stream }) => followers.gone(stream)).on('connect', () => followers.resume());
  const retrying = setInterval(() => {
    if (!socket.active) socket.connect();
    else if (wasRefused) followers.resume();
    wasRefused = false;
  }, RETRY_MS);
  return { socket, followers, close: () => (clearInterval(retrying), socket.close()) };
}
