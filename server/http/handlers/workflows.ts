import type { workflowOperations } from '$lib/protocol/workflows';
import { listParts, updateParts } from '$lib/server/subjects/drift';
import type { Handlers } from '../handler';

export const workflowHandlers: Handlers<typeof workflowOperations> = {
  'GET /agents/:id/parts': listParts,
  'POST /agents/:id/parts/update': updateParts,
};
