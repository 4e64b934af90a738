import type { Wait } from '$lib/protocol/workers';

/** Whether the wait goes on until someone acts. */
export const needsSomeone = ({ reason }: Wait): boolean =>
  ['spendCap', 'noWorker', 'ownerOffline'].includes(reason);

export const concernsWorkers = ({ reason }: Wait): boolean =>
  reason === 'noWorker' || reason === 'workersFull';
