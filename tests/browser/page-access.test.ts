import { afterAll, beforeAll, expect, test } from 'vitest';
import {
  checkEntry,
  openWorld,
  pageAddress,
  readEntries,
  routeOf,
  type Send,
  type World,
} from '../support/access';

let world: World;
beforeAll(async () => void (world = await openWorld()));
afterAll(() => world.close());

/** Being sent to sign in counts as 401. Of an error page, only the words count. */
function asPage(route: string): Send {
  return async (input, caller, project) => {
    const { path, query } = pageAddress(route, { ...input, ...(project && { project }) });
    const open = (url: string) =>
      fetch(url, {
        headers: { cookie: caller?.cookie ?? '' },
      });
    let response = await open(`${world.url}${path}?${query}`);
    // A page that only leads elsewhere is judged by where it leads.
    if (response.redirected && project) response = await open(`${response.url.split('?')[0]}?${query}`);
    const toSignIn = response.redirected && new URL(response.url).pathname === '/sign-in';
    const html = await response.text();
    const text = response.ok
      ? html
      : html.replace(/<(script|style)\b.*?<\/\1>|<.*?>/gs, ' ').replace(/\s+/g, ' ');
    return { status: toSignIn ? 401 : response.status, text };
  };
}

for (const [key, entry] of (await readEntries()).filter(([key]) => key.startsWith('page '))) {
  test(key, () => checkEntry(world, entry, asPage(routeOf(key))));
}

test('a page may run only the scripts that it came with, and load nothing from elsewhere', async () => {
  const nonces = new Set<string>();
  for (const path of ['/sign-in', `/labs/experiments/${world.experimentId}`, '/no/such/page']) {
    const response = await fetch(world.url + path, { headers: { cookie: world.callers[0]!.cookie } });
    const policy = response.headers.get('content-security-policy') ?? '';
    const [, nonce = ''] = /script-src 'self' 'nonce-([^']+)'(;|$)/.exec(policy) ?? [];
    nonces.add(nonce);
    for (const rule of [
      "default-src 'self'",
      "frame-ancestors 'none'",
      "form-action 'self'",
      "base-uri 'none'",
    ])
      expect(policy, path).toContain(rule);
    expect(policy, path).not.toMatch(/https?:|\*|unsafe-eval/);
    for (const [tag] of (await response.text()).matchAll(/<script(?! type="application\/json")[^>]*>/g))
      expect(tag, path).toContain(`nonce="${nonce}"`);
  }
  expect(nonces.size).toBe(3);
});
