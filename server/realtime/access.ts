import { formatCount } from '$lib/domain/format';
import { LIMITS } from '$lib/domain/limits';
import { isRefusal, tooFrequent } from '$lib/domain/refusal';
import type { Actor } from '$lib/server/access/actor';
import { authenticate } from '$lib/server/access/authenticate';
import type { App } from '$lib/server/platform/app';
import { addressBehind } from '../http/address';
import { admissionOf, senderOf } from '../http/admission';
import { refusalFor } from '../http/errors';
import { requireOwnOrigin } from '../http/origin';
import { Holdings } from '../http/rates';
import { socketData, type Io, type MemberSocket } from './socket';

function credentialsOf({ handshake: { auth, headers } }: MemberSocket): Record<string, string> {
  const given = {
    authorization: typeof auth.token === 'string' ? `Bearer ${auth.token}` : headers.authorization,
    'x-crossrun-project': auth.project as unknown,
    'x-forwarded-proto': headers['x-forwarded-proto'],
    cookie: headers.cookie,
    origin: headers.origin,
    host: headers.host,
  };
  const isHeader = (entry: [string, unknown]): entry is [string, string] =>
    typeof entry[1] === 'string' && /^[ -~]*$/.test(entry[1]);
  return Object.fromEntries(Object.entries(given).filter(isHeader));
}

/** A handshake passes no HTTP route, so it is checked here. */
export function admitMembers(app: App, io: Io): void {
  const admission = admissionOf(app);
  const held = new Holdings(LIMITS.sockets);

  async function admit(socket: MemberSocket): Promise<void> {
    const credentials = credentialsOf(socket);
    const headers = new Headers(credentials);
    const { address, headers: sent } = socket.handshake;
    const actor = await admission.identify(headers, () =>
      addressBehind(address, String(sent['x-forwarded-for'])),
    );
    if (actor.signInId) requireOwnOrigin(app, headers);
    admission.rate.charge(senderOf(actor));
    // A later check must be of this project, whichever the cookie would fall back to.
    socket.data = socketData(actor, { ...credentials, 'x-crossrun-project': actor.projectId });
    if (held.isFull(senderOf(actor)))
      throw tooFrequent(`A token or sign-in can hold at most ${formatCount(LIMITS.sockets)} sockets.`);
  }
  io.on('connection', (socket) => {
    const sender = senderOf(socket.data.actor);
    if (held.add(sender)) socket.on('disconnect', () => held.remove(sender));
    else socket.conn.close();
  });
  io.use((socket, next) => {
    admit(socket).then(
      () => next(),
      (error: unknown) => {
        const refusal = refusalFor(error, app.log);
        next(Object.assign(new Error(refusal.message), { data: refusal.toJSON() }));
      },
    );
  });
}

/** Closes the sockets whose member, token or sign-in is gone, and gives the others their current role. */
export async function checkAccessAgain(app: App, io: Io): Promise<void> {
  const checked = new Map<string, Actor | null>();
  for (const socket of [...io.sockets.sockets.values()]) {
    const { credentials } = socket.data;
    const key = JSON.stringify(credentials);
    if (!checked.has(key)) {
      const current = await authenticate(app, new Headers(credentials)).catch((error: unknown) => {
        if (isRefusal(error)) return null;
        throw error;
      });
      checked.set(key, current);
    }
    const actor = checked.get(key);
    if (actor?.projectId === socket.data.actor.projectId) socket.data.actor = actor;
    else socket.disconnect(true);
  }
}
