import type { connectionOperations } from '$lib/protocol/connections';
import {
  addConnection,
  changeConnection,
  listConnections,
  removeConnection,
} from '$lib/server/connections/manage';
import { listServedWorkflows, testConnection } from '$lib/server/connections/probe';
import { overrideVerdict } from '$lib/server/verdicts/override';
import type { Handlers } from '../handler';

export const connectionHandlers: Handlers<typeof connectionOperations> = {
  'GET /connections': listConnections,
  'POST /connections': addConnection,
  'PATCH /connections/:id': changeConnection,
  'POST /connections/:id/test': testConnection,
  'GET /connections/:id/workflows': listServedWorkflows,
  'DELETE /connections/:id': removeConnection,
  'POST /trials/:id/overrides': overrideVerdict,
};
