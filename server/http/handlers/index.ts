import type { operations } from '$lib/protocol/api';
import { getStreamVersion } from '$lib/server/streams/versions';
import type { Handlers } from '../handler';
import { accessHandlers } from './access';
import { companyHandlers } from './company';
import { definitionHandlers } from './definitions';
import { experimentHandlers } from './experiments';
import { fileHandlers } from './files';
import { metricHandlers } from './metrics';
import { runHandlers } from './runs';
import { spanHandlers } from './spans';
import { scheduleHandlers } from './schedules';
import { webhookHandlers } from './webhooks';
import { secretHandlers } from './secrets';
import { connectionHandlers } from './connections';
import { ownAgentHandlers } from './own-agents';
import { trackingHandlers } from './tracking';
import { stepHandlers } from './steps';
import { importHandlers } from './imports';
import { sessionHandlers } from './sessions';
import { resultHandlers } from './results';
import { lineageHandlers } from './lineage';
import { versionHandlers } from './versions';
import { objectiveHandlers } from './objectives';
import { revisionHandlers } from './revisions';
import { policyHandlers } from './policy';
import { armHandlers } from './arms';
import { workflowHandlers } from './workflows';
import { workerHandlers } from './workers';
import { searchHandlers } from './search';
import { referenceHandlers } from './reference';

export const handlers: Handlers<typeof operations> = {
  ...accessHandlers,
  ...companyHandlers,
  ...definitionHandlers,
  ...experimentHandlers,
  ...fileHandlers,
  ...metricHandlers,
  ...runHandlers,
  ...spanHandlers,
  ...scheduleHandlers,
  ...webhookHandlers,
  ...secretHandlers,
  ...connectionHandlers,
  ...ownAgentHandlers,
  ...trackingHandlers,
  ...stepHandlers,
  ...importHandlers,
  ...sessionHandlers,
  ...resultHandlers,
  ...lineageHandlers,
  ...versionHandlers,
  ...objectiveHandlers,
  ...revisionHandlers,
  ...policyHandlers,
  ...armHandlers,
  ...workflowHandlers,
  ...workerHandlers,
  ...searchHandlers,
  ...referenceHandlers,
  'GET /streams/:stream': getStreamVersion,
};
