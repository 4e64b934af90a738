import { addressOf, remedyFor } from '$lib/domain/own-agents';
import type { Issue } from '$lib/domain/refusal';
import type { SubjectContent } from '$lib/protocol/subjects';
import type { Db } from '../platform/db';
import { findOwnAgents, type ServedAgent } from './read';

/** Why nobody can run this version of an own agent now, and what mends that; or null. */
export function ownAgentRefusal(
  key: string,
  hash: string,
  agent: ServedAgent | undefined,
): { reason: string; repair: string } | null {
  if (!agent)
    return { reason: `Nobody serves the own agent "${key}".`, repair: 'Declare it, and run `crossrun dev`.' };
  if (agent.served.includes(addressOf(key, hash))) return null;
  if (agent.state === 'offline')
    return { reason: `The own agent "${key}" is offline.`, repair: remedyFor(agent) };
  return {
    reason: `The own agent "${key}" is stale: no \`crossrun dev\` serves this version.`,
    repair: agent.state === 'stale' ? remedyFor(agent) : `Use its latest version, ${agent.version}.`,
  };
}

/** The own agents among these whose owner cannot take their version now. */
export async function ownAgentIssues(
  db: Db,
  projectId: string,
  agents: readonly { path: string; key: string; content: SubjectContent }[],
): Promise<Issue[]> {
  if (!agents.some(({ content }) => content.own)) return [];
  const known = new Map((await findOwnAgents(db, projectId)).map((agent) => [agent.key, agent]));
  return agents.flatMap(({ path, key, content: { own } }) => {
    const refusal = own && ownAgentRefusal(key, own.hash, known.get(key));
    return refusal ? [{ path, message: `${refusal.reason} ${refusal.repair}` }] : [];
  });
}
