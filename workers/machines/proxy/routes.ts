import type { IncomingMessage, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { Masker } from '$lib/server/secrets/masker';
import type { Route } from '../machine';
import { pinModel } from './pinned-model';
import { headersToPass, relay } from './relay';

const METHODS = ['GET', 'HEAD', 'POST'];
const CREDENTIALS = ['authorization', 'x-api-key', 'x-goog-api-key', 'api-key', 'cookie'];
/** A server might read these as steps in the path, after it has been checked. */
const DISGUISED_STEP = /%(2e|2f|5c|25)|;/i;
const MOST_LINE_BYTES = 64 * 2 ** 20;
const NEWLINE = 10;

/** The path is what follows the route's own URL, with its dots resolved. */
export function routeAllows(route: Route, method: string, path: string): boolean {
  return METHODS.includes(method) && !DISGUISED_STEP.test(path) && path.search(route.paths) >= 0;
}

/** No key spans two lines, and every event of a stream ends one, so none is held back. */
async function* maskedByLine(source: AsyncIterable<Buffer>, masker: Masker): AsyncGenerator<Uint8Array> {
  let held: Buffer[] = [];
  let size = 0;
  for await (const chunk of source) {
    const end = chunk.lastIndexOf(NEWLINE) + 1;
    if (end > 0) {
      yield* masker.stream([Buffer.concat([...held, chunk.subarray(0, end)])]);
      [held, size] = [[], 0];
    }
    held.push(chunk.subarray(end));
    size += chunk.length - end;
    if (size > MOST_LINE_BYTES)
      throw new Error(`a line of its answer is over ${MOST_LINE_BYTES / 2 ** 20} MB`);
  }
  yield* masker.stream(held);
}

/** Adds the key on the way out, and takes it out of whatever comes back. Redirects are not followed. */
export async function followRoute(
  route: Route,
  asked: { path: string; query: string },
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { path, body } = route.model
    ? await pinModel(route.model, asked.path, request)
    : { path: asked.path };
  const url = new URL(route.baseUrl);
  url.pathname = url.pathname.replace(/\/$/, '') + path;
  for (const [name, value] of new URLSearchParams(asked.query))
    if (name !== 'key') url.searchParams.append(name, value);

  const masker = new Masker();
  for (const value of Object.values(route.headers)) masker.add(value.replace(/^(Bearer|Basic) /i, ''));
  const headers = {
    ...headersToPass(
      request.headers,
      body ? [...CREDENTIALS, 'content-length', 'transfer-encoding'] : CREDENTIALS,
    ),
    ...route.headers,
    'accept-encoding': 'identity',
  };
  const answer = await relay(request, response, url, { headers, body });
  if ((answer.headers['content-encoding'] ?? 'identity') !== 'identity') {
    answer.destroy();
    throw new Error('it compressed its answer, which it was asked not to');
  }
  const passed = headersToPass(answer.headers, ['content-length', 'transfer-encoding', 'set-cookie']);
  response.writeHead(answer.statusCode ?? 502, masker.value(passed)).flushHeaders();
  await pipeline(answer, (body) => maskedByLine(route.watch?.(body) ?? body, masker), response);
}
