import type { Server } from 'node:http';
import type { Socket } from 'node:net';

const FIRST_WORD_MS = 1_000;
const TIDY_EVERY_MS = 50;

/** Answers the function that waits for the server's closing: requests under way have the grace period, and nothing else holds it up. */
export function drainer(server: Server): (closing: Promise<void>, graceSeconds: number) => Promise<void> {
  const open = new Set<Socket>();
  server.on('connection', (socket) => open.add(socket.once('close', () => open.delete(socket))));
  return async (closing, graceSeconds) => {
    const timers = [
      setInterval(() => server.closeIdleConnections(), TIDY_EVERY_MS),
      // Browsers open connections in advance, which Node does not count as idle.
      setTimeout(() => open.forEach((socket) => socket.bytesRead === 0 && socket.destroy()), FIRST_WORD_MS),
      setTimeout(
        () => open.forEach((socket) => socket.destroy()),
        Math.max(FIRST_WORD_MS, graceSeconds * 1000),
      ),
    ];
    await closing.finally(() => timers.forEach(clearTimeout));
  };
}
