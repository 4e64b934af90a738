import { createContext } from 'svelte';
import { toast } from '$lib/components/ui/toast.svelte';
import { isLive } from '$lib/domain/status';
import type { RunDetail, TrialSummary } from '$lib/protocol/runs';
import type { Frame } from '$lib/protocol/streams';
import { follow } from './live.svelte';

export interface LiveRun {
  /** Assign a call's answer to show it at once. An older state never replaces a newer one. */
  current: RunDetail;
  /** Oldest first. */
  readonly trials: TrialSummary[];
  /**
   * Passes on the frames after `since`, the version that came with the data you loaded.
   * Call it while a component initialises.
   */
  onFrames(changed: (frame: Frame<'run'>) => void, since: () => number): void;
}

/** The run of the layout above. */
export const [getLiveRun, setLiveRun] = createContext<LiveRun>();

function withNewer(held: readonly TrialSummary[], others: readonly TrialSummary[]): TrialSummary[] {
  const byAge = [...held, ...others].sort((a, b) => a.number - b.number || a.version - b.version);
  return byAge.filter((trial, index) => trial.id !== byAge[index + 1]?.id);
}

/** The trials must have been loaded after the run, so that they are no older than its version. */
export function liveRun(loaded: () => { run: RunDetail; trials: TrialSummary[] }): LiveRun {
  // Frames write over both, until the next load.
  let current = $derived(loaded().run);
  let trials = $derived(loaded().trials);
  const hear = (run: RunDetail): void => {
    if (run.id === current.id && run.streamVersion >= current.streamVersion) current = run;
  };
  const onFrames: LiveRun['onFrames'] = (frame, since) =>
    follow(
      () => ({
        stream: `run:${current.id}` as const,
        version: since(),
        live: isLive(current.status),
        head: current.streamVersion,
      }),
      { frame },
    );
  onFrames(
    (frame) => {
      const { status, endedAt } = current;
      hear(frame.run);
      if (!isLive(status) && endedAt && current.endedAt !== endedAt)
        toast.info('This run has reopened, so its result may change.');
      if (frame.trials.length) trials = withNewer(trials, frame.trials);
    },
    () => loaded().run.streamVersion,
  );

  return {
    get current() {
      return current;
    },
    set current(run) {
      hear(run);
    },
    get trials() {
      return trials;
    },
    onFrames,
  };
}
