import type { Experiment } from '$lib/protocol/experiments';

/** The revision that an address names. Without one, pages show the current revision. */
export function revisionIn(url: URL, name = 'revision'): number | undefined {
  const text = url.searchParams.get(name) ?? '';
  return /^[1-9]\d{0,8}$/.test(text) ? Number(text) : undefined;
}

/** An experiment's page, or one of its tabs, under the revision that is shown. */
export function experimentHref(
  { id, revision, currentRevision }: Pick<Experiment, 'id' | 'revision' | 'currentRevision'>,
  tab = '',
  query = new URLSearchParams(),
): string {
  if (revision !== currentRevision) query.set('revision', String(revision));
  return `/labs/experiments/${id}${tab}${query.size > 0 ? `?${query}` : ''}`;
}
