import { pageApi } from '$lib/client/api';
import type { OpenApi } from '$lib/protocol/reference';
import type { PageLoadEvent } from './$types';

export async function load(event: PageLoadEvent): Promise<{ document: OpenApi }> {
  return { document: await pageApi(event)('GET /openapi.json', {}) };
}
