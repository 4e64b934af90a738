import type { Operations } from './operation';

export const revisionOperations = {} satisfies Operations;
