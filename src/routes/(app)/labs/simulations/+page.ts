import { loadList, type ListData } from '$lib/components/definitions/load';
import type { PageLoadEvent } from './$types';

export function load(event: PageLoadEvent): Promise<ListData> {
  return loadList(event, 'simulation');
}
