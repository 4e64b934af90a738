import { api } from '$lib/client/api';
import { keptFresh } from '$lib/client/kept-fresh.svelte';
import type { Summary } from '$lib/protocol/results';
import { getExperiment } from '../experiments/context';

/** Follows the experiment of the layout above. Call it while a component initialises. */
export function liveSummary(loaded: () => Summary): { readonly current: Summary } {
  const live = getExperiment();
  const fresh = keptFresh({
    loaded,
    question: () => live.current.id,
    head: () => live.current.version,
    live: () => live.current.status !== 'complete',
    read: (signal) =>
      api(
        'GET /experiments/:id/summary',
        { id: live.current.id, revision: live.current.revision, basis: loaded().analysis.basis },
        signal,
      ),
  });
  return {
    get current() {
      return fresh.current ?? loaded();
    },
  };
}
