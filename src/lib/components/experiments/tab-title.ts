import { formatCount } from '$lib/domain/format';
import { settledCount } from '$lib/domain/tally';
import type { Experiment } from '$lib/protocol/experiments';

export function tabTitle(experiment: Experiment): string {
  const { status, name, total } = experiment;
  return status === 'complete' || experiment.saved
    ? name
    : `(${formatCount(settledCount(experiment))}/${formatCount(total)}) ${name}`;
}
