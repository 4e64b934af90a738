import type { armOperations } from '$lib/protocol/arms';
import { retryRefusedArms } from '$lib/server/arms/offer';
import { askForReadback, getReadback } from '$lib/server/arms/readback';
import { getRunEndings, listConflicts } from '$lib/server/dispatches/conflicts';
import { resolveConflict } from '$lib/server/dispatches/resolve';
import type { Handlers } from '../handler';

export const armHandlers: Handlers<typeof armOperations> = {
  'GET /experiments/:id/readback': getReadback,
  'POST /experiments/:id/readback': askForReadback,
  'POST /experiments/:id/retry-refused': retryRefusedArms,
  'GET /experiments/:id/conflicts': listConflicts,
  'GET /runs/:id/endings': getRunEndings,
  'POST /conflicts/:id/resolve': resolveConflict,
};
