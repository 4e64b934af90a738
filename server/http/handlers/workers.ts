import type { workerOperations } from '$lib/protocol/workers';
import { getExperimentWait, getFleet, getRunWait } from '$lib/server/workers/read';
import type { Handlers } from '../handler';

export const workerHandlers: Handlers<typeof workerOperations> = {
  'GET /workers': getFleet,
  'GET /experiments/:id/waiting': getExperimentWait,
  'GET /runs/:id/waiting': getRunWait,
};
