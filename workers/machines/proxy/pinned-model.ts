import type { IncomingMessage } from 'node:http';

const MOST_BYTES = 64 * 2 ** 20;
/** Google names the model in the path, the others in the body. */
const IN_PATH = /(?<=\/models\/)[^/:]+(?=:\w+$)/;

async function readObject(request: IncomingMessage): Promise<Record<string, unknown>> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > MOST_BYTES)
      throw new Error(`the request is over ${MOST_BYTES / 2 ** 20} MB`);
    chunks.push(chunk);
  }
  try {
    return { ...(JSON.parse(Buffer.concat(chunks).toString()) as object) };
  } catch {
    throw new Error('the request is not JSON');
  }
}

/** The request's path and body, changed to ask for this model and no other. */
export async function pinModel(
  model: string,
  path: string,
  request: IncomingMessage,
): Promise<{ path: string; body?: Buffer }> {
  if (IN_PATH.test(path)) return { path: path.replace(IN_PATH, () => model) };
  if (request.method !== 'POST') return { path };
  // `models` is a gateway's list of fallbacks. The name goes last, for servers that ignore a key's letter case.
  const { model: _asked, models: _fallbacks, background: _unwatched, ...rest } = await readObject(request);
  // Neither an answer in the background nor, unless asked to, this kind of stream would tell what it cost.
  if (rest.stream && path.endsWith('/chat/completions'))
    rest.stream_options = { ...(rest.stream_options as object), include_usage: true };
  return { path, body: Buffer.from(JSON.stringify({ ...rest, model })) };
}
