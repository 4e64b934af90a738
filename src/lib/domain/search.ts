import { KINDS, type DefinitionKind } from './definitions';

const OTHER_PAGES = {
  experiment: '/labs/experiments',
  run: '/runs',
  session: '/sessions',
  version: '/versions',
  evaluation: '/labs/evaluations',
  comparison: '/labs/comparisons',
};

export type MatchKind = DefinitionKind | keyof typeof OTHER_PAGES | 'trial' | 'schedule';

/** The page of something that a search found. `runId` is a trial's. */
export function pageOf(kind: MatchKind, id: string, runId: string | null): string {
  if (kind === 'trial') return `/runs/${runId}/trials/${id}`;
  if (kind === 'schedule') return '/labs/schedules';
  return `${kind in KINDS ? KINDS[kind as DefinitionKind].page : OTHER_PAGES[kind as keyof typeof OTHER_PAGES]}/${id}`;
}

export const MATCHES_OF_A_KIND = 5;
