import type { Operations } from './operation';

export const armOperations = {} satisfies Operations;
