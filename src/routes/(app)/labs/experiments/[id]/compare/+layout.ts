import { pageApi } from '$lib/client/api';
import { queryChoice } from '$lib/client/url-state';
import { BASES } from '$lib/domain/statistics/rows';
import { revisionIn } from '$lib/components/revisions/address';
import type { LayoutLoad } from './$types';

// Apart from the page's load, so that choosing other runs doesn't fetch the statistics again.
export const load = (async (event) => ({
  summary: await pageApi(event)('GET /experiments/:id/summary', {
    id: event.params.id,
    revision: revisionIn(event.url),
    basis: queryChoice(event.url, 'basis', BASES),
  }),
})) satisfies LayoutLoad;
