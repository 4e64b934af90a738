import type { policyOperations } from '$lib/protocol/policy';
import { changePolicy } from '$lib/server/policy/change';
import { getPolicy } from '$lib/server/policy/read';
import type { Handlers } from '../handler';

export const policyHandlers: Handlers<typeof policyOperations> = {
  'GET /policy': getPolicy,
  'PATCH /policy': changePolicy,
};
