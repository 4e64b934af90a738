import type { workflowOperations } from '$lib/protocol/workflows';
import type { Handlers } from '../handler';

export const workflowHandlers: Handlers<typeof workflowOperations> = {};
