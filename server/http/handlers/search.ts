import type { searchOperations } from '$lib/protocol/search';
import type { Handlers } from '../handler';

export const searchHandlers: Handlers<typeof searchOperations> = {};
