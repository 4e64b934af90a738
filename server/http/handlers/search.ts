import type { searchOperations } from '$lib/protocol/search';
import { search } from '$lib/server/search/search';
import type { Handlers } from '../handler';

export const searchHandlers: Handlers<typeof searchOperations> = { 'GET /search': search };
