import { untrack } from 'svelte';
import { on } from 'svelte/events';

import { isRoom, newsRoomOf } from '$lib/domain/streams';
import type { Frame, StreamKind, StreamName } from '$lib/protocol/streams';
import type { Follower } from '$lib/sdk/followers';
import { connection } from './connection.svelte';
import { askForNews, news } from './news.svelte';
import { followers, join } from './page-followers';
import { tab } from './tab.svelte';
import { reloadPage } from './reload';

export { connection };

let roomsJoined = $state(0);

export interface Followed<Kind extends StreamKind> {
  stream: StreamName<Kind>;
  /** The version at which the data was loaded. When it changes, following starts again from there. */
  version: number;
  /** Whether more changes are expected. */
  live: boolean;
  /** A version that is known to exist, from a call's answer, say. Following goes on until it is reached. */
  head?: number;
  /** Nothing of it is shown unless it is live, so its news is not asked for. */
  onlyLive?: boolean;
  /** Change it to follow again from `version`, after throwing away what frames have built. */
  generation?: number;
}

export interface FollowHandlers<Kind extends StreamKind> {
  frame(frame: Frame<Kind>): void;
  /** By default, every `load` of the page runs again. */
  reload?(): unknown;
}

/**
 * Keeps loaded data up to date, from its own version on. Call it while a component initialises. It is
 * subscribed only while the tab is visible and there is something to wait for.
 */
export function follow<Kind extends StreamKind>(
  given: () => Followed<Kind>,
  handlers: FollowHandlers<Kind>,
): void {
  const followed = $derived(given());
  const stream = $derived(followed.stream);
  const loadedAt = $derived(followed.version);
  const generation = $derived(followed.generation);
  const start = $derived({ stream, generation, version: loadedAt });
  // Frames write over it, until there is a new start.
  let reached = $derived(start);
  const wanted = $derived(
    tab.visible && (followed.live || reached.version < Math.max(followed.head ?? 0, news.get(stream) ?? 0)),
  );
  const reload = (): void => void (handlers.reload ? handlers.reload() : reloadPage());
  let follower: Follower | undefined;

  $effect(() => {
    if (!wanted) return;
    const joined: Follower = {
      stream,
      version: untrack(() => reached.version),
      reload,
      apply(frame) {
        reached = { ...start, version: frame.to };
        handlers.frame(frame as unknown as Frame<Kind>);
        if (frame.reset) reload();
      },
    };
    follower = joined;
    const leave = join(joined);
    const rooms = isRoom(stream) ? 1 : 0;
    untrack(() => (roomsJoined += rooms));
    return () => {
      follower = undefined;
      roomsJoined -= rooms;
      leave();
    };
  });

  // A settled page that keeps a room for its shared text also hears there when it has reopened.
  const newsRoom = $derived(!wanted && roomsJoined > 0 ? newsRoomOf(stream) : undefined);
  $effect(() => {
    if (newsRoom)
      return join({
        stream: newsRoom,
        version: reached.version,
        reload,
        apply: ({ to }) => news.set(stream, to),
      });
  });

  $effect(() => {
    if (start.version === follower?.version || !follower) return;
    follower.version = start.version;
    followers().add(follower);
  });

  const isQuiet = $derived(!followed.live && !followed.onlyLive && !newsRoom);
  $effect(() => {
    if (!isQuiet) return;
    const check = (): void => void (document.hidden || askForNews(stream, reload));
    const stops = [on(window, 'focus', check), on(document, 'visibilitychange', check)];
    return () => stops.forEach((stop) => stop());
  });
}
