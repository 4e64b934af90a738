import { EventEmitter } from 'node:events';
import { dispatchChannel, type DispatchHint } from '$lib/server/dispatches/hints';
import type { App } from '$lib/server/platform/app';
import { createRedis, type Redis } from '$lib/server/platform/redis';

const LOOK_EVERY_MS = 3_000;
const LINGER_MS = 10_000;

interface Line {
  hints: EventEmitter;
  redis: Redis;
  closing?: NodeJS.Timeout;
}

/** A worker listens only while it has trials with outside owners. */
const lines = new WeakMap<App, Line>();

function openLine(app: App): Line {
  const line = {
    hints: new EventEmitter().setMaxListeners(0),
    redis: createRedis(app.config.redisUrl, app.log),
  };
  line.redis.unref();
  line.redis
    .connect()
    .then(() => line.redis.subscribe(dispatchChannel(app), (hint) => line.hints.emit(hint)))
    .then(() => line.hints.emit('ready'))
    .catch((error: unknown) => app.log.debug(error));
  lines.set(app, line);
  return line;
}

/** Looks at once, then after each of these hints and now and then without one, until a look finds something. */
export async function watchFor<T>(
  app: App,
  hints: DispatchHint[],
  signal: AbortSignal,
  look: (againIn: (ms: number) => void) => Promise<T | undefined>,
): Promise<T> {
  const line = lines.get(app) ?? openLine(app);
  clearTimeout(line.closing);
  const names = [...hints, 'ready'];
  let wake = (): void => {};
  const hear = (): void => wake();
  for (const name of names) line.hints.on(name, hear);
  signal.addEventListener('abort', hear);
  const timer = setInterval(hear, LOOK_EVERY_MS);
  let sooner: NodeJS.Timeout | undefined;
  const againIn = (ms: number): void => {
    clearTimeout(sooner);
    sooner = setTimeout(hear, ms);
  };
  try {
    for (;;) {
      signal.throwIfAborted();
      const woken = new Promise<void>((resolve) => (wake = resolve));
      const found = await look(againIn);
      if (found !== undefined) return found;
      await woken;
    }
  } finally {
    clearInterval(timer);
    clearTimeout(sooner);
    signal.removeEventListener('abort', hear);
    for (const name of names) line.hints.off(name, hear);
    if (line.hints.listenerCount('ready') === 0) {
      line.closing = setTimeout(() => {
        lines.delete(app);
        if (line.redis.isOpen) line.redis.destroy();
      }, LINGER_MS).unref();
    }
  }
}
