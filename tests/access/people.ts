import { createClient } from '$lib/sdk/client';
import { newCaller, type Entries, type World } from '../support/access';

const someone = async (world: World) => ({ id: (await newCaller(world, world.projectId, 'viewer')).userId });

async function allowedAgent({ api, fresh, document }: World) {
  const [name, agent] = [fresh(), fresh()];
  await api('PUT /secrets/:name', { name, value: 'long enough' });
  await api('POST /experiments', { ...document, agents: [{ key: agent, command: 'true', secrets: [name] }] });
  return { name, agent };
}

export default {
  'http GET /healthz': ['anyone'],
  'http GET /api/auth/link/:secret': ['anyone', () => ({ secret: 'spent' })],
  'http POST /api/auth/sign-in': ['anyone'],
  'http POST /api/auth/sign-out': ['anyone'],
  'http GET /api/auth/options': ['anyone'],
  'http GET /api/auth/invitations/:secret': ['anyone', () => ({ secret: 'spent' })],
  'http POST /api/auth/invitations/:secret': ['anyone', () => ({ secret: 'spent', as: 'signed-in' })],
  'http POST /api/auth/oidc': ['anyone'],
  'http GET /api/auth/oidc/callback': ['anyone'],
  'GET /openapi.json': ['viewer'],
  'GET /me': ['viewer'],
  'GET /account': ['viewer'],
  'PATCH /account': ['viewer', () => ({ name: 'Renamed' }), 'browser'],
  'POST /account/password': ['viewer', () => ({ password: 'long enough' }), 'browser'],
  'POST /sign-in-links': ['viewer'],
  'GET /tokens': ['viewer'],
  'POST /tokens': ['viewer', () => ({ name: 'Mine' })],
  'DELETE /tokens/:id': [
    'viewer',
    async ({ url }, { token }) => ({
      id: (await createClient({ url, token })('POST /tokens', { name: 'Own' })).id,
    }),
  ],
  'GET /members': ['viewer'],
  'PATCH /members/:id': ['admin', async (world) => ({ ...(await someone(world)), role: 'member' })],
  'DELETE /members/:id': ['admin', someone],
  'DELETE /account/identity': ['viewer', undefined, 'browser'],
  'GET /projects': ['viewer', undefined, 'browser'],
  'POST /projects': ['admin', () => ({ name: 'Second' })],
  'PATCH /project': ['admin', () => ({ name: 'Renamed' })],
  'GET /invitations': ['admin'],
  'POST /invitations': ['admin'],
  'DELETE /invitations/:id': ['admin', async ({ api }) => ({ id: (await api('POST /invitations', {})).id })],
  'GET /audit': ['admin'],
  'GET /secrets': ['admin'],
  'PUT /secrets/:name': ['admin', () => ({ name: 'KEY', value: 'long enough' })],
  'DELETE /secrets/:name': ['admin', async (world) => ({ name: (await allowedAgent(world)).name })],
  'PUT /secrets/:name/agents/:agent': [
    'admin',
    async (world) => ({ ...(await allowedAgent(world)), version: 1 }),
  ],
  'DELETE /secrets/:name/agents/:agent': ['admin', allowedAgent],
  'page /': ['viewer'],
  'page /sign-in': ['anyone'],
  'page /settings': ['viewer'],
  'page /settings/account': ['viewer'],
  'page /settings/tokens': ['viewer'],
  'page /settings/members': ['viewer'],
  'page /settings/secrets': ['admin'],
  'page /settings/audit': ['admin'],
  'page /invitations/[secret]': [
    'anyone',
    async ({ api }) => ({ secret: (await api('POST /invitations', {})).url.split('/').at(-1) }),
  ],
} satisfies Entries;
