import type { revisionOperations } from '$lib/protocol/revisions';
import { launchExperiment } from '$lib/server/experiments/launch';
import { getPinnedObjective, getRevision, listRevisions } from '$lib/server/experiments/read-revisions';
import { reviseExperiment, startRevision } from '$lib/server/experiments/revise';
import type { Handlers } from '../handler';

export const revisionHandlers: Handlers<typeof revisionOperations> = {
  'POST /experiments/save': (app, actor, { document }) =>
    launchExperiment(app, actor, document, { start: false }),
  'POST /experiments/:id/revisions': reviseExperiment,
  'POST /experiments/:id/start': startRevision,
  'GET /experiments/:id/objective': getPinnedObjective,
  'GET /experiments/:id/revisions': listRevisions,
  'GET /experiments/:id/revisions/:revision': getRevision,
};
