import { once } from 'node:events';
import { createServer } from 'node:net';
import { Refusal } from '$lib/domain/refusal';
import type { Config } from '$lib/server/platform/config';

/** Refuses an address that cannot be listened on, before anything slow is started. */
export async function checkPort(
  { host, port }: Pick<Config, 'host' | 'port'>,
  variable = 'PORT',
): Promise<void> {
  const server = createServer((socket) => socket.destroy());
  await once(server.listen(port, host), 'listening').catch(({ code }: NodeJS.ErrnoException) => {
    if (code === 'EADDRINUSE')
      throw new Refusal(
        'invalid',
        `Port ${port} is already in use on ${host}. Set ${variable} to a free one.`,
      );
    if (code === 'EACCES')
      throw new Refusal('invalid', `You may not listen on port ${port}. Set ${variable} to one above 1023.`);
    throw new Refusal('invalid', `HOST must be an address of this computer, and ${host} is not (${code}).`);
  });
  await once(server.close(), 'close');
}
