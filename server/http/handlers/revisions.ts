import type { revisionOperations } from '$lib/protocol/revisions';
import type { Handlers } from '../handler';

export const revisionHandlers: Handlers<typeof revisionOperations> = {};
