import { conflicts, handovers } from '$lib/server/dispatches/schema';
import { newId } from '$lib/server/platform/ids';
import type { Caller, Entries, World } from '../support/access';
import { startService } from '../support/service';

const experiment = ({ experimentId }: World) => ({ id: experimentId });

async function conflict({ app, projectId, experimentId, runId, trialId }: World, { userId }: Caller) {
  const id = newId();
  const place = { id, experimentId, trialId, fingerprint: 'errored' };
  const evidence = { answer: null, error: 'No.', exitCode: null, durationMs: null };
  const reported = { kind: 'errored', at: new Date().toISOString(), ...evidence } as const;
  await app.db.insert(handovers).values({ ...place, projectId, armId: id, runId, holderUserId: userId });
  await app.db.insert(conflicts).values({ ...place, handoverId: id, reported, sealed: '' });
  return { id, stands: 'kept' };
}

let service: ReturnType<typeof startService> | undefined;

async function connection({ api, fresh }: World) {
  service ??= startService();
  return { id: (await (await service).connect(api, fresh())).id };
}

export default {
  'GET /experiments/:id/readback': ['viewer', experiment],
  'POST /experiments/:id/readback': ['member', experiment],
  'POST /experiments/:id/retry-refused': ['member', experiment],
  'GET /experiments/:id/conflicts': ['viewer', experiment],
  'GET /runs/:id/endings': ['viewer', ({ runId }) => ({ id: runId })],
  'POST /conflicts/:id/resolve': ['member', conflict],
  'GET /connections/:id/workflows': ['viewer', connection],
} satisfies Entries;
