import type { Experiment } from '$lib/protocol/experiments';
import type { ShownStatus } from '../ui/status';

export function shownStatus({ status, saved, paused, capped }: Experiment): ShownStatus {
  if (saved) return 'saved';
  return (paused || capped) && status !== 'complete' ? 'paused' : status;
}
