import type { Operations } from './operation';

export const workflowOperations = {} satisfies Operations;
