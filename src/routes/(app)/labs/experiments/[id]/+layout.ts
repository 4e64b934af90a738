import { pageApi } from '$lib/client/api';
import { revisionIn } from '$lib/components/revisions/address';
import type { LayoutLoad } from './$types';

export const load = (async (event) => ({
  experiment: await pageApi(event)('GET /experiments/:id', {
    id: event.params.id,
    revision: revisionIn(event.url),
  }),
})) satisfies LayoutLoad;
