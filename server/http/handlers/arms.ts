import type { armOperations } from '$lib/protocol/arms';
import type { Handlers } from '../handler';

export const armHandlers: Handlers<typeof armOperations> = {};
