import { io, type Socket } from 'socket.io-client';
import { Refusal, REFUSAL_STATUS } from '../domain/refusal';
import type { Evaluation } from '../protocol/evaluations';
import type { Experiment } from '../protocol/experiments';
import type { StreamEvents, StreamRequests } from '../protocol/streams';
import type { Connection } from './connection';

type Refused = ReturnType<Refusal['toJSON']>;

const RETRY_MS = 1000;

export interface Follower<Entity = Experiment> {
  onChange?(entity: Entity): void;
  /** Called when the server is lost, and again when it is back. */
  onConnection?(connected: boolean): void;
  /** Stops following before it has ended. */
  until?(entity: Entity): boolean;
}

interface Entities {
  experiment: Experiment;
  evaluation: Evaluation;
}

/** Resolves when the experiment is complete, and waits out a server that is away. */
export function followExperiment(
  connection: Connection,
  start: Experiment,
  follower: Follower = {},
): Promise<Experiment> {
  return followToEnd(connection, 'experiment', start, follower);
}

/** The same for an evaluation that is being graded. */
export function followEvaluation(
  connection: Connection,
  start: Evaluation,
  follower: Follower<Evaluation> = {},
): Promise<Evaluation> {
  return followToEnd(connection, 'evaluation', start, follower);
}

const hasEnded = ({ status }: { status: string }): boolean => status === 'complete' || status === 'cancelled';

async function followToEnd<Kind extends keyof Entities>(
  { url, token }: Connection,
  kind: Kind,
  start: Entities[Kind],
  follower: Follower<Entities[Kind]>,
): Promise<Entities[Kind]> {
  if (hasEnded(start)) return start;
  const socket: Socket<StreamEvents, StreamRequests> = io(url, {
    transports: ['websocket'],
    auth: { token },
    forceNew: true,
    reconnectionDelay: 200,
    reconnectionDelayMax: 2000,
  });
  let [since, connected] = [start.version, true];
  let retry: NodeJS.Timeout | undefined;

  function setConnected(now: boolean): void {
    if (now !== connected) follower.onConnection?.(now);
    connected = now;
  }

  /** Socket.IO reconnects by itself, except after the server has turned it away. */
  function reconnect(): void {
    setConnected(false);
    clearTimeout(retry);
    if (!socket.active) retry = setTimeout(() => socket.connect(), RETRY_MS);
  }

  try {
    return await new Promise<Entities[Kind]>((resolve, reject) => {
      function rejectIfFinal(refused?: Refused): void {
        if (refused && REFUSAL_STATUS[refused.code] < 429) reject(new Refusal(refused.code, refused.message));
      }
      socket.on('connect', () => {
        socket.emit('subscribe', { stream: `${kind}:${start.id}`, since }, (answer) => {
          if (answer.ok) return setConnected(true);
          rejectIfFinal(answer.error);
          socket.disconnect();
        });
      });
      socket.on('connect_error', (error: Error & { data?: Refused }) => {
        rejectIfFinal(error.data);
        reconnect();
      });
      socket.on('disconnect', reconnect);
      socket.on('gone', () => reject(new Refusal('not_found', `The ${kind} was deleted.`)));
      // Every frame holds the whole entity, so a gap between two loses nothing.
      socket.on('frame', (frame) => {
        const entity = (frame as Partial<Entities>)[kind];
        if (!entity) return;
        since = frame.to;
        follower.onChange?.(entity);
        if (hasEnded(entity) || follower.until?.(entity)) resolve(entity);
      });
    });
  } finally {
    clearTimeout(retry);
    socket.off().disconnect();
  }
}
