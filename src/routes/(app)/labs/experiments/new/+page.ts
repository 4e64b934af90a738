import { pageApi } from '$lib/client/api';
import { revisionIn } from '$lib/components/revisions/address';
import { LIMITS } from '$lib/domain/limits';
import type { PageLoad } from './$types';

export const load = (async (event) => {
  const api = pageApi(event);
  const from = event.url.searchParams.get('from') || undefined;
  const editId = event.url.searchParams.get('edit') || undefined;
  const source = editId ?? from;
  const revision = revisionIn(event.url);
  const scheduleId = event.url.searchParams.get('schedule') || undefined;
  const [tasks, agents, rubrics, machines, tags, start] = await Promise.all([
    api('GET /tasks', {}),
    api('GET /agents', {}),
    api('GET /rubrics', { limit: LIMITS.pageSize }),
    api('GET /machines', { limit: LIMITS.pageSize }),
    api('GET /task-tags', {}),
    scheduleId
      ? api('GET /schedules/:id/document', { id: scheduleId })
      : source
        ? api('GET /experiments/:id/document', { id: source, revision })
        : undefined,
  ]);
  return {
    saved: { tasks, agents, rubrics, machines },
    tags: tags.items,
    start,
    from,
    editId,
    revision,
    scheduleId,
  };
}) satisfies PageLoad;
