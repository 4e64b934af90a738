import type { MachineKind } from '$lib/protocol/machines';
import type { App } from '../platform/app';

export const gradingQueue = (kind: MachineKind): string => `grading-${kind}`;

/** Has one worker look for trials to grade. If the job is lost, the workers' sweep finds them. */
export function wakeGrader(app: App, kind: MachineKind): void {
  if (!app.redis.isReady) return;
  app.queues
    .get(gradingQueue(kind))
    .then((queue) => queue.add('grade', {}))
    .catch((error: unknown) => app.log.debug(error));
}
