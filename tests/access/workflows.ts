import type { Entries, World } from '../support/access';

const saved = async ({ api, fresh }: World, content: object) => ({
  id: (await api('POST /agents', { key: fresh(), content })).id,
});
const chain = (world: World) => saved(world, { chain: ['echo'] });

export default {
  'GET /agents/:id/parts': ['viewer', chain],
  'POST /agents/:id/parts/update': ['member', chain],
  'socket subscribe (evaluations)': [
    'viewer',
    async ({ api }) => ({ stream: `evaluations:${(await api('GET /me', {})).project.id}` }),
  ],
  'page /labs/workflows': ['viewer'],
  'page /labs/workflows/[workflowId]': ['viewer', async (world) => ({ workflowId: (await chain(world)).id })],
  'page /labs/simulations': ['viewer'],
  'page /labs/simulations/[simulationId]': [
    'viewer',
    async (world) => ({ simulationId: (await saved(world, { command: 'cat', seed: 1 })).id }),
  ],
} satisfies Entries;
