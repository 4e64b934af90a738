import type { Operations } from './operation';

export const searchOperations = {} satisfies Operations;
