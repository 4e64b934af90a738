import { win32 } from 'node:path';
import { Readable } from 'node:stream';
import { create as contentDisposition } from 'content-disposition';

/** A download. Whatever it holds, a browser saves it and never runs it on Crossrun's origin. Its name leads to no folder. */
export function attachment(
  name: string,
  body: AsyncIterable<Uint8Array | string> | Iterable<Uint8Array | string>,
  headers: Record<string, string> = {},
): Response {
  return new Response(Readable.toWeb(Readable.from(body, { objectMode: false })) as ReadableStream, {
    headers: {
      'content-type': 'application/octet-stream',
      'content-disposition': contentDisposition(win32.basename(name)),
      'content-security-policy': "sandbox; default-src 'none'",
      ...headers,
    },
  });
}
