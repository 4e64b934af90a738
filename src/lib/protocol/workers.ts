import type { Operations } from './operation';

export const workerOperations = {} satisfies Operations;
