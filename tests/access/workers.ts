import type { Entries } from '../support/access';

export default {
  'GET /workers': ['viewer'],
  'GET /experiments/:id/waiting': ['viewer', ({ experimentId }) => ({ id: experimentId })],
  'GET /runs/:id/waiting': ['viewer', ({ runId }) => ({ id: runId })],
  'page /labs/workers': ['viewer'],
} satisfies Entries;
