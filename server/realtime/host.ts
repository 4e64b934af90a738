import type { Server as HttpServer } from 'node:http';
import { Server } from 'socket.io';
import { LIMITS } from '$lib/domain/limits';
import { newsRoomOf } from '$lib/domain/streams';
import { typing } from '$lib/protocol/texts';
import type { App } from '$lib/server/platform/app';
import { every } from '$lib/server/platform/every';
import { ACCESS_HINT, hintChannel } from '$lib/server/platform/hints';
import { createRedis } from '$lib/server/platform/redis';
import { streamVersions } from '$lib/server/streams/versions';
import { typeInText } from '$lib/server/texts/write';
import { admitMembers, checkAccessAgain } from './access';
import { startOwnAgents } from './own-agents';
import { startPresence } from './presence';
import { answer, type Io } from './socket';
import { createHub, serveStreams } from './streams';

const SWEEP_EVERY_MS = 3_000;
const CHECK_ACCESS_EVERY_MS = 30_000;

/** Closing the answer closes the HTTP server too. */
export async function attachSockets(app: App, server: HttpServer): Promise<{ close(): Promise<void> }> {
  const io: Io = new Server(server, {
    transports: ['websocket'],
    serveClient: false,
    maxHttpBufferSize: LIMITS.socketMessageBytes,
    // A page learns of a dead connection within the sum of these.
    pingInterval: 10_000,
    pingTimeout: 15_000,
    // In development, Vite has a socket on the same port.
    destroyUpgrade: false,
  });
  const hub = createHub(app, io);
  admitMembers(app, io);

  const hints = createRedis(app.config.redisUrl, app.log);
  await hints.connect();
  await hints.subscribe(hintChannel(app), (message) => {
    if (message === ACCESS_HINT) checkAccessAgain(app, io).catch((error: unknown) => app.log.warn(error));
    else
      for (const stream of message.split(' '))
        for (const name of [stream, newsRoomOf(stream)]) if (name) hub.hint(name);
  });
  const presence = await startPresence(app, io, hints);
  const ownAgents = await startOwnAgents(app, io, hints);
  io.on('connection', (socket) => {
    socket.emit('instance', app.instanceId);
    serveStreams(app, hub, socket);
    presence.serve(socket);
    ownAgents.serve(socket);
    answer(app, socket, 'edit', typing, (message, actor, share) => typeInText(share, actor, message));
  });
  const stops = [
    every(SWEEP_EVERY_MS, app.log, () => hub.sweep((streams) => streamVersions(app.db, streams))),
    every(CHECK_ACCESS_EVERY_MS, app.log, () => checkAccessAgain(app, io)),
  ];
  return {
    async close() {
      for (const stop of stops) stop();
      presence.close();
      ownAgents.close();
      hints.destroy();
      await io.close();
    },
  };
}
