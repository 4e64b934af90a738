import type { Entries, World } from '../support/access';

const document = { tasks: ['hello'], agents: ['echo'] };

const experiment = ({ experimentId }: World) => ({ id: experimentId });
const saved = async ({ api }: World) => ({ id: (await api('POST /experiments/save', { document })).id });

export default {
  'POST /experiments/save': ['member', () => ({ document })],
  'POST /experiments/:id/revisions': ['member', async (world) => ({ ...(await saved(world)), document })],
  'POST /experiments/:id/start': ['member', saved],
  'GET /experiments/:id/objective': ['viewer', experiment],
  'GET /experiments/:id/revisions': ['viewer', experiment],
  'GET /experiments/:id/revisions/:revision': ['viewer', (world) => ({ ...experiment(world), revision: 1 })],
  'GET /policy': ['viewer'],
  'PATCH /policy': ['admin', () => ({ maxRuns: null })],
  'page /labs/experiments/[id]/revisions': ['viewer', experiment],
  'page /settings/policy': ['viewer'],
} satisfies Entries;
