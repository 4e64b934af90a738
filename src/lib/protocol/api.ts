import type { z } from 'zod';
import { accessOperations } from './access';
import { commentOperations } from './comments';
import { definitionOperations } from './definitions';
import { experimentOperations } from './experiments';
import { fileOperations } from './files';
import { metricOperations } from './metrics';
import { runOperations } from './runs';
import { spanOperations } from './spans';
import { streamOperations } from './streams';
import { textOperations } from './texts';
import { scheduleOperations } from './schedules';
import { webhookOperations } from './webhooks';
import { secretOperations } from './secrets';
import { connectionOperations } from './connections';
import { ownAgentOperations } from './own-agents';
import { trackingOperations } from './tracking';
import { stepOperations } from './steps';
import { importOperations } from './imports';
import { sessionOperations } from './sessions';
import { resultOperations } from './results';
import { lineageOperations } from './lineage';
import { versionOperations } from './versions';
import { objectiveOperations } from './objectives';
import { revisionOperations } from './revisions';
import { policyOperations } from './policy';
import { armOperations } from './arms';
import { workflowOperations } from './workflows';
import { workerOperations } from './workers';
import { searchOperations } from './search';
import { referenceOperations } from './reference';

/** Every call under /api/v1. Clients import only its types, so no schema reaches a browser. */
export const operations = {
  ...accessOperations,
  ...commentOperations,
  ...definitionOperations,
  ...experimentOperations,
  ...fileOperations,
  ...metricOperations,
  ...runOperations,
  ...spanOperations,
  ...streamOperations,
  ...textOperations,
  ...referenceOperations,
  ...searchOperations,
  ...workerOperations,
  ...workflowOperations,
  ...armOperations,
  ...policyOperations,
  ...revisionOperations,
  ...objectiveOperations,
  ...versionOperations,
  ...lineageOperations,
  ...resultOperations,
  ...sessionOperations,
  ...importOperations,
  ...stepOperations,
  ...trackingOperations,
  ...ownAgentOperations,
  ...connectionOperations,
  ...secretOperations,
  ...webhookOperations,
  ...scheduleOperations,
};

export type Call = keyof typeof operations;
export type Input<C extends Call> = z.input<(typeof operations)[C]['input']>;
export type Output<C extends Call> = z.output<(typeof operations)[C]['output']>;
