import { redirect } from '@sveltejs/kit';
import { pageApi } from '$lib/client/api';
import { familyOf, type Family, type SubjectKind } from '$lib/domain/catalog';
import { shelfOf } from '$lib/domain/definitions';
import type { Part } from '$lib/protocol/workflows';
import { loadDefinition, type DefinitionData } from '../definitions/load';

export interface SubjectData extends DefinitionData<'subject'> {
  family: Family;
  parts: Part[];
}

/** Any of the three pages takes any subject's id, so a link need not know its kind. */
export async function loadSubject(
  event: Parameters<typeof loadDefinition>[0],
  family: Family,
  id: string,
): Promise<SubjectData> {
  const data = await loadDefinition(event, 'subject', id);
  if (!data.definition) return { ...data, family, parts: [] };
  const { kind, version, content } = data.definition;
  const home = familyOf(kind as SubjectKind);
  if (home !== family) redirect(307, `${shelfOf(home).page}/${id}${event.url.search}`);
  const listed =
    (content.chain ?? content.inputs) && (await pageApi(event)('GET /agents/:id/parts', { id, version }));
  return { ...data, family, parts: listed?.items ?? [] };
}
