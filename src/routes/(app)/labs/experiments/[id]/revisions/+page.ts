import { pageApi } from '$lib/client/api';
import { revisionIn } from '$lib/components/revisions/address';
import type { PageLoad } from './$types';

const limit = 20;

export const load = (async (event) => {
  const api = pageApi(event);
  const { id, revision } = (await event.parent()).experiment;
  const against = revisionIn(event.url, 'against');
  const [revisions, shown] = await Promise.all([
    api('GET /experiments/:id/revisions', {
      id,
      limit,
      cursor: event.url.searchParams.get('cursor') || undefined,
    }),
    api('GET /experiments/:id/revisions/:revision', { id, revision, against }),
  ]);
  return { revisions, shown, limit };
}) satisfies PageLoad;
