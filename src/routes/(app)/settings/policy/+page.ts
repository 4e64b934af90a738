import { pageApi } from '$lib/client/api';
import type { PageLoad } from './$types';

export const load = (async (event) => ({
  policy: await pageApi(event)('GET /policy', {}),
})) satisfies PageLoad;
