import { Hono, type Context } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { projectCookie } from '$lib/domain/projects';
import { Refusal } from '$lib/domain/refusal';
import { acceptance, passwordSignIn, providerRequest } from '$lib/protocol/access';
import { parse } from '$lib/protocol/operation';
import { signOut } from '$lib/server/access/account';
import { authenticate } from '$lib/server/access/authenticate';
import {
  flowCookie,
  readFlowCookie,
  readSignInCookie,
  signInCookie,
  signOutCookie,
} from '$lib/server/access/cookie';
import { countGuess } from '$lib/server/access/guesses';
import { acceptInvitation, previewInvitation } from '$lib/server/access/joining';
import { beginFlow, finishFlow, FLOW_SECONDS, readFlow } from '$lib/server/access/oidc';
import { signInWithPassword } from '$lib/server/access/passwords';
import { redeemSignInLink } from '$lib/server/access/sign-in-links';
import type { App } from '$lib/server/platform/app';
import { addressOf } from './address';
import { admissionOf } from './admission';
import { readJson } from './body';
import { requireOwnOrigin } from './origin';

const HOME = '/labs/experiments';

/** Anyone may send this body, so it gets far less room than the API's. */
const smallBody = bodyLimit({
  maxSize: 4096,
  onError: () => {
    throw new Refusal('too_large', 'A sign-in takes at most 4 KB.');
  },
});

const senderOf = (c: Context): { headers: Headers; address: string } => ({
  headers: c.req.raw.headers,
  address: addressOf(c),
});

/** One of Crossrun's own pages, whatever was asked for. */
function pageAt(wanted = HOME, query: Record<string, string> = {}): string {
  const url = URL.parse(wanted, 'http://here');
  if (!url || !/^\/(?!api\/)[\w-]/.test(url.pathname)) return pageAt(HOME, query);
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
  return url.pathname + url.search + url.hash;
}

/** The calls that need no sign-in, for /api/auth. */
export function authRoutes(app: App): Hono {
  const setCookie = (c: Context, cookie: string): void => c.header('set-cookie', cookie, { append: true });

  async function enter(
    c: Context,
    { signIn, projectId }: { signIn?: string; projectId?: string },
  ): Promise<void> {
    if (signIn) setCookie(c, await signInCookie(app, c.req.raw.headers, signIn));
    if (projectId) setCookie(c, projectCookie(projectId));
  }

  /** Unless it succeeds, a try counts against its address. */
  async function limited<T>(c: Context, attempt: () => Promise<T>): Promise<T> {
    const takeBack = await countGuess(app, 'address', addressOf(c));
    const result = await attempt();
    await takeBack();
    return result;
  }

  return new Hono()
    .use(async (c, next) => {
      c.header('cache-control', 'no-store');
      const address = addressOf(c);
      if (address) admissionOf(app).anonymous.charge(address);
      if (c.req.method === 'POST') requireOwnOrigin(app, c.req.raw.headers);
      await next();
    })
    .get('/options', (c) => c.json({ provider: app.config.oidc?.name ?? null }))
    .get('/link/:secret', async (c) => {
      // A link checker's HEAD must not use the link up.
      if (c.req.method === 'HEAD') return c.body(null, 204);
      const signIn = await redeemSignInLink(app, c.req.param('secret'), addressOf(c));
      await enter(c, { signIn });
      const signedIn = signIn ?? (await authenticate(app, c.req.raw.headers).catch(() => undefined));
      return c.redirect(signedIn ? HOME : '/sign-in?link=spent');
    })
    .post('/sign-in', smallBody, async (c) => {
      const input = parse(passwordSignIn, await readJson(c.req.raw));
      await enter(c, { signIn: await limited(c, () => signInWithPassword(app, input, addressOf(c))) });
      return c.json({});
    })
    .post('/sign-out', async (c) => {
      const secret = await readSignInCookie(app, c.req.raw.headers);
      if (secret) await signOut(app, secret);
      setCookie(c, signOutCookie(app, c.req.raw.headers));
      return c.json({});
    })
    .get('/invitations/:secret', async (c) =>
      c.json(await previewInvitation(app, c.req.param('secret'), c.req.raw.headers)),
    )
    .post('/invitations/:secret', smallBody, async (c) => {
      const input = parse(acceptance, await readJson(c.req.raw));
      const joined = await limited(c, () => acceptInvitation(app, c.req.param('secret'), input, senderOf(c)));
      await enter(c, joined);
      return c.json({ projectId: joined.projectId });
    })
    .post('/oidc', smallBody, async (c) => {
      const { headers } = c.req.raw;
      const request = parse(providerRequest, await readJson(c.req.raw));
      // Each one asks the provider, so each one counts, though apart from passwords.
      await countGuess(app, 'address', `provider ${addressOf(c)}`);
      const { url, sealed } = await beginFlow(app, request, headers);
      setCookie(c, flowCookie(app, headers, sealed, FLOW_SECONDS));
      return c.json({ url });
    })
    .get('/oidc/callback', async (c) => {
      const { headers } = c.req.raw;
      const flow = readFlow(app, readFlowCookie(app, headers), c.req.query('state'));
      if (!flow) return c.redirect('/sign-in?problem=expired');
      await countGuess(app, 'address', `answer ${addressOf(c)}`);
      const outcome = await finishFlow(app, flow, c.req.query('code'), senderOf(c));
      setCookie(c, flowCookie(app, headers, '', 0));
      if ('problem' in outcome) {
        const from = flow.invitation
          ? `/invitations/${flow.invitation}`
          : flow.linkTo
            ? flow.next
            : '/sign-in';
        return c.redirect(pageAt(from, { problem: outcome.problem }));
      }
      await enter(c, outcome);
      return c.redirect(pageAt(flow.next));
    });
}
