import { toast } from '$lib/components/ui/toast.svelte';
import type { Experiment } from '$lib/protocol/experiments';
import type { Run } from '$lib/protocol/runs';
import { follow, type Followed } from './live.svelte';
import { reloadPage } from './reload';

export interface LiveExperiment {
  /** Assign a call's answer to show it at once. An older state never replaces a newer one. */
  current: Experiment;
  /**
   * Passes on the shown revision's rows that change after `since`, the version that came with the rows you loaded.
   * Call it while a component initialises.
   */
  onRuns(changed: (runs: Run[], deleted: string[]) => void, since: () => number): void;
}

export function liveExperiment(loaded: () => Experiment): LiveExperiment {
  let heard = $state.raw<Experiment>();
  const current = $derived(heard?.id === loaded().id && heard.version > loaded().version ? heard : loaded());
  let reloading: Promise<void> | undefined;
  const hear = (experiment: Experiment, runs: Run[] = []): void => {
    if (experiment.version <= current.version) return;
    const isShown = experiment.revision === current.revision && experiment.saved === current.saved;
    // Frames are of the current revision, so another one's figures are loaded again when its runs change.
    const isStale =
      experiment.currentRevision !== current.currentRevision ||
      experiment.latestRevision !== current.latestRevision ||
      (!isShown &&
        (experiment.revision === current.revision ||
          runs.some(({ position }) => position < experiment.firstPosition)));
    if (isShown) heard = experiment;
    // A second load would abort the first, and a busy experiment's frames would do so for ever.
    if (isStale) reloading ??= reloadPage().finally(() => (reloading = undefined));
  };
  const from = (version: number): Followed<'experiment'> => ({
    stream: `experiment:${current.id}`,
    version,
    live: current.status !== 'complete',
    head: current.version,
  });
  follow(() => from(loaded().version), {
    frame({ experiment, runs }) {
      const { status, endedAt } = current;
      hear(experiment, runs);
      // By its end and not its status, since it may have settled again before this frame.
      if (status === 'complete' && endedAt && current.endedAt !== endedAt)
        toast.info('This experiment has reopened, so its results may change.');
    },
  });

  return {
    get current() {
      return current;
    },
    set current(experiment) {
      hear(experiment);
    },
    onRuns(changed, since) {
      follow(() => from(since()), {
        frame({ experiment, runs, deleted }) {
          if (experiment.revision !== current.revision) return;
          changed(
            runs.filter(({ position }) => position >= experiment.firstPosition),
            deleted,
          );
        },
      });
    },
  };
}
