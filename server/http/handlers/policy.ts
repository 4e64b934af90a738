import type { policyOperations } from '$lib/protocol/policy';
import type { Handlers } from '../handler';

export const policyHandlers: Handlers<typeof policyOperations> = {};
