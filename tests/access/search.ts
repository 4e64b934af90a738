import type { Entries } from '../support/access';

export default { 'GET /search': ['viewer', () => ({ q: 'e' })] } satisfies Entries;
