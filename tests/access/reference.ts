import type { Entries } from '../support/access';

export default {
  'http GET /api/schemas/experiment.json': ['anyone'],
  'page /reference': ['viewer'],
} satisfies Entries;
