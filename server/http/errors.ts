import { isRefusal, Refusal } from '$lib/domain/refusal';
import { isOutage, sqlState } from '$lib/server/platform/db';
import type { Logger } from '$lib/server/platform/log';

const UNSTORABLE_TEXT = /^(22021|22P05)$/;

/** What to tell the caller about any error. Only unexpected ones go to `log`, which a request needs none of: it has its own line. */
export function refusalFor(error: unknown, log?: Logger): Refusal {
  if (isRefusal(error)) return error;
  const state = sqlState(error) ?? '';
  if (UNSTORABLE_TEXT.test(state)) return new Refusal('invalid', 'Text cannot hold a NUL character.');
  log?.error(error);
  return isOutage(error)
    ? new Refusal('unavailable', 'The database cannot take this just now. Try again shortly.')
    : new Refusal('internal', 'Crossrun met an unexpected error. The server log has the details.');
}

const USUAL_WAIT_SECONDS = 30;

/** Tells the sender of a request that came too soon when to repeat it. */
export function withRetryAfter(response: Response, { code, retrySeconds }: Refusal): Response {
  if (code === 'too_frequent')
    response.headers.set('retry-after', String(retrySeconds ?? USUAL_WAIT_SECONDS));
  return response;
}
