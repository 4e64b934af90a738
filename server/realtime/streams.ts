import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS } from '$lib/domain/limits';
import { Refusal } from '$lib/domain/refusal';
import { isRoom } from '$lib/domain/streams';
import { subscription, type StreamName } from '$lib/protocol/streams';
import type { App } from '$lib/server/platform/app';
import { readFrame } from '$lib/server/streams/read';
import { getStreamVersion } from '$lib/server/streams/versions';
import { admissionOf } from '../http/admission';
import { Hub } from './hub';
import { answer, isWritable, type Io, type MemberSocket } from './socket';

const LONGEST_REST_MS = 250;
const REST_PER_RUN_MS = 4;

export interface SocketViewer {
  id: string;
  streams: Set<StreamName>;
  isReady(): boolean;
}

export function createHub(app: App, io: Io): Hub<SocketViewer> {
  // One emit to many ids encodes the frame once.
  const to = (viewers: SocketViewer[]): ReturnType<Io['to']> => io.local.to(viewers.map(({ id }) => id));
  return new Hub({
    read: (projectId, stream, since) =>
      readFrame(admissionOf(app).liveShare(projectId), projectId, stream, since),
    send: (viewers, frame) => to(viewers).emit(isRoom(frame.stream) ? 'room' : 'frame', frame),
    gone(viewers, stream) {
      for (const viewer of viewers) viewer.streams.delete(stream);
      if (viewers.length > 0) to(viewers).emit('gone', { stream });
    },
    // A stream takes at most a third of the process's time, and less while many runs are moving.
    rest(busyMs, news) {
      const moved = news && 'runs' in news ? Math.max(0, news.runs.length - 1) : 0;
      return sleep(Math.min(2 * busyMs + Math.min(REST_PER_RUN_MS * moved, 100), LONGEST_REST_MS));
    },
    log: app.log,
  });
}

export function serveStreams(app: App, hub: Hub<SocketViewer>, socket: MemberSocket): void {
  const { conn } = socket;

  const viewer: SocketViewer = { id: socket.id, streams: new Set(), isReady: () => isWritable(socket) };
  const catchUp = (): void => {
    for (const stream of viewer.streams) if (hub.isBehind(viewer, stream)) hub.wake(stream);
  };
  conn.transport.on('ready', catchUp);

  for (const event of ['subscribe', 'join'] as const) {
    answer(app, socket, event, subscription, async ({ stream, since }, actor) => {
      if (viewer.streams.size >= LIMITS.socketStreams && !viewer.streams.has(stream)) {
        throw new Refusal('too_large', `A socket can follow at most ${LIMITS.socketStreams} streams.`);
      }
      const { version } = await getStreamVersion(admissionOf(app).liveShare(actor.projectId), actor, {
        stream,
      });
      if (socket.connected) {
        viewer.streams.add(stream);
        hub.join(viewer, actor.projectId, stream, since, version);
      }
      return { version };
    });
  }

  for (const event of ['unsubscribe', 'leave'] as const) {
    answer(app, socket, event, subscription, ({ stream }) => {
      viewer.streams.delete(stream);
      hub.leave(viewer, stream);
    });
  }

  socket.on('disconnect', () => {
    conn.transport.off('ready', catchUp);
    for (const stream of viewer.streams) hub.leave(viewer, stream);
  });
}
