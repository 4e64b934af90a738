import { Hono } from 'hono';
import { SCHEMA_PATH } from '$lib/domain/schema-address';

/** It is the same on every server and holds nobody's data, so it needs no token. */
export function schemaRoutes(): Hono {
  let text: string | undefined;
  return new Hono().get(SCHEMA_PATH, async (c) => {
    text ??= JSON.stringify((await import('$lib/formats/experiment-schema')).experimentFileSchema());
    return c.body(text, 200, { 'content-type': 'application/json', 'cache-control': 'no-cache' });
  });
}
