import { eq } from 'drizzle-orm';
import { splitModel, type Use } from '$lib/domain/catalog';
import { placedLinks } from '$lib/domain/chains';
import type { Issue } from '$lib/domain/refusal';
import type { Criterion } from '$lib/protocol/criteria';
import type { SubjectContent } from '$lib/protocol/subjects';
import { connections } from '../connections/schema';
import { connectionProblem } from '../connections/usable';
import { ownAgentIssues } from '../own-agents/preflight';
import type { Db } from '../platform/db';
import { staleIssues } from './seals';

export interface PlacedAgent {
  /** Where the launch names it, such as `agents.0`. */
  path: string;
  key: string;
  content: SubjectContent;
}

export interface PlacedCriterion {
  path: string;
  criterion: Criterion;
}

interface Need {
  path: string;
  model: string | undefined;
  use: Use;
}

async function connectionIssues(db: Db, projectId: string, all: Need[]): Promise<Issue[]> {
  const needs = all.flatMap(({ model, ...need }) => (model ? [{ ...need, ...splitModel(model) }] : []));
  if (needs.length === 0) return [];
  const { key, provider, enabled } = connections;
  const rows = await db
    .select({ key, provider, enabled })
    .from(connections)
    .where(eq(connections.projectId, projectId));
  const byKey = new Map(rows.map((row) => [row.key, row]));
  const told = new Set<string>();
  return needs.flatMap(({ path, connection, use }) => {
    const message = connectionProblem(connection, byKey.get(connection), use);
    // Thousands of tasks may have the same judge.
    if (!message || (use === 'judge' && told.has(message))) return [];
    told.add(message);
    return [{ path, message }];
  });
}

/** What keeps these agents and judges from working now. */
export async function subjectIssues(
  db: Db,
  projectId: string,
  agents: readonly PlacedAgent[],
  criteria: readonly PlacedCriterion[],
): Promise<Issue[]> {
  const unconnected = await connectionIssues(db, projectId, [
    ...[...agents, ...placedLinks(agents)].map(({ path, content }): Need => ({
      path,
      model: content.model,
      use: content.cli ?? 'model',
    })),
    ...criteria.map(({ path, criterion }): Need => ({ path, model: criterion.model, use: 'judge' })),
  ]);
  return [
    ...unconnected,
    ...(await ownAgentIssues(db, projectId, agents)),
    ...(await staleIssues(db, projectId, agents)),
  ];
}
