import type { Context, MiddlewareHandler } from 'hono';
import { matchedRoutes } from 'hono/route';
import { isRefusal } from '$lib/domain/refusal';
import type { Actor } from '$lib/server/access/actor';
import type { App } from '$lib/server/platform/app';
import { newId } from '$lib/server/platform/ids';
import { addressOf } from '../http/address';

export type TimeRequest = (method: string, route: string, status: number, seconds: number) => void;

const actors = new WeakMap<Request, Actor>();
const GIVEN_ID = /^[\w-]{8,64}$/;
const AN_ID = /^[0-9a-z]{20}$/;

/** So that the request's log line can say who sent it. */
export function noteActor(request: Request, actor: Actor): void {
  actors.set(request, actor);
}

/** The pattern and never the path, which may hold a sign-in link or an invitation. */
function routeOf(context: Context): string {
  return matchedRoutes(context).find(({ method }) => method !== 'ALL')?.path ?? 'unknown';
}

function logRequest({ log }: App, context: Context, ms: number): void {
  const { req, res, error } = context;
  const given = req.header('x-request-id') ?? '';
  const requestId = GIVEN_ID.test(given) ? given : newId();
  res.headers.set('x-request-id', requestId);
  const { projectId, userId, tokenId } = actors.get(req.raw) ?? {};
  const route = routeOf(context);
  const ids = route.includes(':secret') ? [] : req.path.split('/').filter((part) => AN_ID.test(part));
  const line = { requestId, method: req.method, route, ids, status: res.status, ms: Math.round(ms) };
  const who = { address: addressOf(context) || undefined, projectId, userId, tokenId };
  // A refusal's message is left out: it may quote what was sent.
  if (isRefusal(error))
    log[res.status < 500 ? 'info' : 'warn']({ ...line, ...who, code: error.code }, 'Request refused');
  else if (req.raw.signal.aborted) log.debug({ ...line, ...who }, 'Request abandoned');
  else if (res.status < 500) log.info({ ...line, ...who }, 'Request refused');
  else log.error({ ...line, ...who, err: error }, 'Request failed');
}

/** Logs one line for each request that is refused or fails, and times all of them if `time` is given. */
export function observeRequests(app: App, time?: TimeRequest): MiddlewareHandler {
  return async (context, next) => {
    const started = performance.now();
    await next();
    const ms = performance.now() - started;
    const { status } = context.res;
    time?.(context.req.method, routeOf(context), status, ms / 1000);
    if (status >= 400) logRequest(app, context, ms);
  };
}
