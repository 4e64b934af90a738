import type { Operations } from './operation';

export const policyOperations = {} satisfies Operations;
