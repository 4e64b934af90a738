import { pageApi } from '$lib/client/api';
import { COMPARED } from '$lib/components/compare/run-feed.svelte';
import { COMPARE_LIMITS } from '$lib/domain/compare';
import { revisionIn } from '$lib/components/revisions/address';
import type { PageLoad } from './$types';

export const load = (async (event) => {
  const { searchParams } = event.url;
  event.depends(COMPARED);
  const asked = [...new Set(searchParams.getAll('run'))].filter(Boolean);
  const keys = Math.trunc(Number(searchParams.get('keys'))) || 0;
  const query = {
    q: searchParams.get('q') || undefined,
    keys: Math.min(COMPARE_LIMITS.keys, Math.max(COMPARE_LIMITS.keysAtOnce, keys)),
    allKeys: searchParams.get('group') === 'agent',
  };
  const run = asked.length ? asked.slice(0, COMPARE_LIMITS.runs) : undefined;
  const comparison = await pageApi(event)('GET /experiments/:id/compare', {
    id: event.params.id,
    revision: revisionIn(event.url),
    run,
    ...query,
  });
  return { comparison, query, leftOut: Math.max(0, asked.length - comparison.runs.length) };
}) satisfies PageLoad;
