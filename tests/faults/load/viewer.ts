import { isRefusal } from '$lib/domain/refusal';
import type { Client } from '$lib/sdk/client';
import type { Follower } from '$lib/sdk/followers';
import { insist } from '../rig/patience';
import type { Tab } from './tab';
import type { Shown, View } from './views';

/** Undefined when it has been deleted. */
export const loadView = (api: Client, view: View) =>
  insist(() => view.load(api)).catch((error: unknown) => {
    if (!isRefusal(error) || error.code !== 'not_found') throw error;
  });

/** A page that loads once, and then knows only what frames tell it. */
export class Viewer {
  shown: Shown = new Map();
  #follower: Follower | undefined;

  constructor(
    private readonly api: Client,
    private readonly tab: Tab,
    readonly view: View,
  ) {
    this.#load();
  }

  /** A load that fails leaves it showing nothing, which the checker sees. */
  #load() {
    const { view, tab } = this;
    if (this.#follower) tab.followers.remove(this.#follower);
    this.shown = new Map();
    const follow = (loaded: Awaited<ReturnType<typeof loadView>>) => {
      if (!loaded) return;
      this.shown = new Map(loaded.parts);
      this.#follower = {
        stream: view.stream,
        version: loaded.version,
        reload: () => this.#load(),
        apply: (frame) => {
          for (const [name, value] of view.changes(frame as never)) {
            if (value === undefined) this.shown.delete(name);
            else this.shown.set(name, value);
          }
          if (frame.reset) this.#load();
        },
      };
      tab.followers.add(this.#follower);
    };
    loadView(this.api, view).then(follow, () => {});
  }
}
