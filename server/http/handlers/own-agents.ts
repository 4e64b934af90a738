import type { ownAgentOperations } from '$lib/protocol/own-agents';
import { reportEnding, reportEvents } from '$lib/server/dispatches/reports';
import { listOwnAgents } from '$lib/server/own-agents/read';
import { registerOwnAgents, releaseOwnAgent } from '$lib/server/own-agents/register';
import type { Handlers } from '../handler';

export const ownAgentHandlers: Handlers<typeof ownAgentOperations> = {
  'GET /own-agents': listOwnAgents,
  'POST /own-agents': registerOwnAgents,
  'DELETE /own-agents/:id': releaseOwnAgent,
  'POST /dispatches/:id/events': reportEvents,
  'POST /dispatches/:id/ending': reportEnding,
};
