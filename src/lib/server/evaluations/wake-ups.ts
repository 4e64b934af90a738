import type { MachineKind } from '$lib/protocol/machines';
import type { App } from '../platform/app';

export const gradingQueue = (kind: MachineKind): string => `grading-${kind}`;

/** Enough to reach every worker: one that is awake goes on until nothing waits. */
const MOST_JOBS = 64;

/** Says that trials wait to be graded. If the jobs are lost, the workers' sweep finds them. */
export function wakeGraders(app: App, kind: MachineKind, trials = 1): void {
  if (!app.redis.isReady) return;
  const jobs = Array.from({ length: Math.min(trials, MOST_JOBS) }, () => ({ name: 'grade', data: {} }));
  app.queues
    .get(gradingQueue(kind))
    .then((queue) => queue.addBulk(jobs))
    .catch((error: unknown) => app.log.debug(error));
}
