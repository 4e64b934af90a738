import type { workerOperations } from '$lib/protocol/workers';
import type { Handlers } from '../handler';

export const workerHandlers: Handlers<typeof workerOperations> = {};
