import { Refusal } from '../domain/refusal';
import type { Call, Input, Output } from '../protocol/api';

export interface ClientOptions {
  /** Empty for the page's own origin. */
  url?: string;
  token?: string;
  fetch?: typeof fetch;
  signal?: AbortSignal;
}

/** An upload's `body` is anything that fetch can send. */
type Sent<C extends Call> = 'body' extends keyof Input<C>
  ? Input<C> extends { body: AsyncIterable<Uint8Array> }
    ? Omit<Input<C>, 'body'> & { body: BodyInit | AsyncIterable<Uint8Array> }
    : Input<C>
  : Input<C>;

/** The API, typed by call: `api('GET /runs/:id', { id })`. A refused call throws its Refusal. */
export type Client = <C extends Call>(call: C, input: Sent<C>, signal?: AbortSignal) => Promise<Output<C>>;

function route(call: string, input: object): { method: string; path: string; rest: Record<string, unknown> } {
  const [method = '', pattern = ''] = call.split(' ');
  const inPath = new Set<string>();
  const path = pattern.replace(/:(\w+)/g, (_, name: string) => {
    inPath.add(name);
    return encodeURIComponent(String(Reflect.get(input, name)));
  });
  const rest = Object.fromEntries(Object.entries(input).filter(([name]) => !inPath.has(name)));
  return { method, path: `/api/v1${path}`, rest };
}

function queryOf(values: Record<string, unknown>): string {
  const pairs = Object.entries(values).flatMap(([name, value]) =>
    value == null ? [] : [value].flat().map((one) => [name, String(one)]),
  );
  return pairs.length ? `?${new URLSearchParams(pairs)}` : '';
}

/** The address of a GET call, for a link or an image. */
export function hrefOf<C extends Call & `GET ${string}`>(call: C, input: Input<C>): string {
  const { path, rest } = route(call, input as object);
  return path + queryOf(rest);
}

export async function refusalOf(response: Response): Promise<Refusal> {
  const answer = (await response.json().catch(() => null)) as {
    error?: ReturnType<Refusal['toJSON']>;
  } | null;
  const error = answer?.error;
  return error?.code
    ? new Refusal(error.code, error.message, error.issues)
    : new Refusal('unavailable', `The server answered ${response.status} ${response.statusText}.`);
}

const PATIENCE = { waits: 60, seconds: 10 };

/** Waits as long as Retry-After says, and a random part more, so that those who were refused together return apart. */
async function patiently(attempt: () => Promise<Response>, signal?: AbortSignal): Promise<Response> {
  for (let waits = 0; ; waits++) {
    const response = await attempt();
    const seconds = response.status === 429 && Number(response.headers.get('retry-after'));
    if (!seconds || seconds > PATIENCE.seconds || waits === PATIENCE.waits) return response;
    await response.body?.cancel();
    await new Promise((resume) => setTimeout(resume, seconds * (1000 + 500 * Math.random())));
    signal?.throwIfAborted();
  }
}

export function createClient({
  url = '',
  token,
  fetch: send = fetch,
  signal: always,
}: ClientOptions = {}): Client {
  return async (call, input, signal = always) => {
    const { method, path, rest } = route(call, input as object);
    const { body, ...beside } = rest;
    const headers: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};
    const request: RequestInit & { duplex?: 'half' } = { method, headers, signal };
    let query = '';
    if (method === 'GET' || method === 'DELETE') query = queryOf(rest);
    else if (body === undefined) {
      headers['content-type'] = 'application/json';
      request.body = JSON.stringify(rest);
    } else {
      query = queryOf(beside);
      Object.assign(request, { body, duplex: 'half' });
    }
    const attempt = (): Promise<Response> =>
      send(url.replace(/\/+$/, '') + path + query, request).catch((error: unknown) => {
        if (signal?.aborted) throw error;
        throw new Refusal(
          'unavailable',
          `Crossrun cannot be reached${url && ` at ${url}`}. Check that it is running.`,
        );
      });
    const isStream =
      body instanceof Object && (Symbol.asyncIterator in body || body instanceof ReadableStream);
    const response = await (isStream ? attempt() : patiently(attempt, signal));
    if (!response.ok) throw await refusalOf(response);
    const isDownload = response.headers.has('content-disposition');
    return (isDownload ? response : await response.json()) as never;
  };
}
