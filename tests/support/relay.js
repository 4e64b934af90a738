import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/**
 * Passes each connection on. A Unix socket at one end carries it from one network namespace to another.
 * @param {import('node:net').ListenOptions} from
 * @param {import('node:net').NetConnectOpts} to
 */
export async function relay(from, to) {
  const server = createServer({ allowHalfOpen: true, noDelay: true }, (near) => {
    const far = connect({ ...to, allowHalfOpen: true, noDelay: true });
    near.on('error', () => far.destroy()).pipe(far);
    far.on('error', () => near.destroy()).pipe(near);
  });
  await once(server.listen(from), 'listening');
  return server;
}
