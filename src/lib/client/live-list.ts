import type { StreamName } from '$lib/domain/streams';
import type { Client } from '$lib/sdk/client';
import { follow } from './live.svelte';
import { reloadPage } from './reload';

const LIVE_LIST = 'crossrun:live-list';

type ListKind = 'schedules' | 'deliveries' | 'evaluations';

interface ListStream {
  stream: StreamName<ListKind>;
  version: number;
}

/** In a `load`, before the list is read, so that no change falls between the two. */
export async function listStream(
  event: { depends(name: typeof LIVE_LIST): void; parent(): Promise<{ me: { project: { id: string } } }> },
  api: Client,
  kind: ListKind,
): Promise<ListStream> {
  event.depends(LIVE_LIST);
  const stream = `${kind}:${(await event.parent()).me.project.id}` as const;
  return { stream, ...(await api('GET /streams/:stream', { stream })) };
}

/** Runs that `load` again whenever the server says that the list has changed. */
export function followList(loaded: () => ListStream): void {
  const reload = (): unknown => reloadPage(LIVE_LIST);
  follow(() => ({ ...loaded(), live: true }), { frame: reload, reload });
}
