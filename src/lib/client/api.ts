import { error, redirect, type LoadEvent } from '@sveltejs/kit';
import { browser } from '$app/environment';
import { navigating } from '$app/state';
import { inProject } from '$lib/domain/projects';
import { isRefusal, Refusal, REFUSAL_STATUS } from '$lib/domain/refusal';
import { createClient, refusalOf, type Client } from '$lib/sdk/client';
import { noticingRestores } from './instance';
import { fetchIn, tabProject } from './project.svelte';

/** For event handlers. A refused call throws its Refusal. */
export const api: Client = createClient({
  fetch: fetchIn(
    noticingRestores((...request) => fetch(...request)),
    tabProject,
  ),
});

/** For the calls under /api/auth, which come before any project. */
export async function postAuth<T = object>(path: string, body: object): Promise<T> {
  const response = await fetch(`/api/auth/${path}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  }).catch(() => {
    throw new Refusal('unavailable', 'Crossrun cannot be reached. Check that it is running.');
  });
  if (!response.ok) throw await refusalOf(response);
  return (await response.json()) as T;
}

let loading: { href: string; controller: AbortController } | undefined;

/** One signal for all the loads of an address. The first load for another address aborts it. */
function signalFor(href: string): AbortSignal | undefined {
  // A late load of the page that is being left must not abort those of the next.
  if (navigating.to && navigating.to.url.href !== href) return undefined;
  if (loading?.href !== href) {
    loading?.controller.abort();
    loading = { href, controller: new AbortController() };
  }
  return loading.controller.signal;
}

/** Aborts the loads in flight, unless they are for this address. */
export function abortLoadsExcept(url: URL | undefined): void {
  if (loading?.href === url?.href) return;
  loading?.controller.abort();
  loading = undefined;
}

/** Which of the visitor's projects can answer a read that this one could not. */
async function projectThatHas(
  clientIn: (project?: string) => Client,
  read: (client: Client) => Promise<unknown>,
): Promise<string | undefined> {
  const { items } = await clientIn()('GET /projects', {});
  return items.length > 1 ? Promise.any(items.map(({ id }) => read(clientIn(id)).then(() => id))) : undefined;
}

/** Another project takes a new document. A page that was left meanwhile leads nowhere. */
function openAnew(path: string, signal?: AbortSignal): Promise<never> {
  if (!browser) redirect(303, path);
  if (!signal?.aborted) location.assign(path);
  return new Promise(() => {});
}

/**
 * For `load` functions: it leads to the sign-in page or an error page when a call is refused. `?project=ID`
 * picks the project; without it, the address of something in another of the visitor's projects leads there.
 */
export function pageApi({ fetch, url, untrack }: Pick<LoadEvent, 'fetch' | 'url' | 'untrack'>): Client {
  const { href, here, named } = untrack(() => ({
    href: url.href,
    here: url.pathname + url.search,
    named: url.searchParams.get('project') || undefined,
  }));
  const shown = tabProject();
  const signal = browser ? signalFor(href) : undefined;
  if (named && shown && named !== shown) return () => openAnew(here, signal);
  const clientIn = (project?: string): Client =>
    createClient({ fetch: fetchIn(noticingRestores(fetch), () => project), signal });
  return (...call) =>
    clientIn(named ?? shown)(...call).catch(async (thrown: unknown) => {
      if (!isRefusal(thrown)) error(503, 'This page was left before it had loaded.');
      if (thrown.code === 'unauthenticated') redirect(303, `/sign-in?${new URLSearchParams({ next: here })}`);
      if (thrown.code === 'not_found' && !named && /^GET .*:/.test(call[0])) {
        const other = await projectThatHas(clientIn, (client) => client(...call)).catch(() => undefined);
        if (other) return openAnew(inProject(other, here), signal);
      }
      error(REFUSAL_STATUS[thrown.code], thrown.message);
    });
}
