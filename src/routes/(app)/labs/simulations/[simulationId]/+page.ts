import { loadSubject, type SubjectData } from '$lib/components/agents/load';
import type { PageLoadEvent } from './$types';

export function load(event: PageLoadEvent): Promise<SubjectData> {
  return loadSubject(event, 'simulation', event.params.simulationId);
}
