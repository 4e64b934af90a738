import { linksOf } from '$lib/domain/chains';
import { Refusal } from '$lib/domain/refusal';
import type { Definition } from '$lib/protocol/definitions';
import type { List } from '$lib/protocol/operation';
import type { Part } from '$lib/protocol/workflows';
import { requireRole, type Actor } from '../access/actor';
import { editDefinition } from '../definitions/edit';
import { unusable } from '../definitions/issues';
import { findDefinitions, readDefinition } from '../definitions/read';
import type { App } from '../platform/app';
import { wholeList } from '../platform/pages';
import { linkProblem, savedLinkKeys } from './links';
import { findInputs, hasChanged } from './seals';

/** The saved agents or the assets that a subject pins, beside what they are now. */
export async function listParts(
  { db }: App,
  { projectId }: Actor,
  which: { id: string; version?: number },
): Promise<List<Part>> {
  const { content } = await readDefinition(db, projectId, 'subject', which);
  const agents = await findDefinitions(db, projectId, 'subject', savedLinkKeys(content));
  const assets = await findInputs(db, projectId, [content]);
  const links = linksOf(content).flatMap(({ key, version }): Part[] => {
    const agent = agents.get(key);
    if (!version || !agent) return [];
    const now = { id: agent.id, latestVersion: agent.version, changed: agent.version !== version };
    return [{ key, version, hash: null, ...now, problem: linkProblem(key, agent) ?? null }];
  });
  const inputs = (content.inputs ?? []).flatMap((input): Part[] => {
    const [{ key, seal }, asset] = [input, assets.get(input.key)];
    if (!seal || !asset) return [];
    const now = { id: asset.id, latestVersion: asset.version, changed: hasChanged(input, asset) };
    return [{ key, ...seal, ...now, problem: unusable('asset', key, asset) ?? null }];
  });
  return wholeList([...links, ...inputs]);
}

export async function updateParts(
  app: App,
  actor: Actor,
  { id }: { id: string },
): Promise<Definition<'subject'>> {
  requireRole(actor, 'member');
  const { key, content, version } = await readDefinition(app.db, actor.projectId, 'subject', { id });
  if (!content.chain && content.seed === undefined)
    throw new Refusal('wrong_state', `"${key}" is neither a chain nor a simulation.`);
  return editDefinition(app, actor, 'subject', { id, content, baseVersion: version, reseal: true });
}
