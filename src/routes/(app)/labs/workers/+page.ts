import { pageApi } from '$lib/client/api';
import type { PageLoad } from './$types';

export const load = (async (event) => ({
  fleet: await pageApi(event)('GET /workers', {}),
})) satisfies PageLoad;
