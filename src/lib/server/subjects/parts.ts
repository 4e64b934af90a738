import { placedLinks } from '$lib/domain/chains';
import type { Issue } from '$lib/domain/refusal';
import type { SubjectContent } from '$lib/protocol/subjects';
import { findDefinitions } from '../definitions/read';
import type { Keyed } from '../definitions/save';
import type { Db } from '../platform/db';
import { hashOf } from '../platform/hash';
import { secretIssues } from '../secrets/grants';
import { pinLinks, savedLinkKeys, type Linkable } from './links';
import { findInputs, sealInputs } from './seals';

interface Pinned {
  content: SubjectContent;
  /** Their paths are within the content. */
  issues: Issue[];
}

type Subject = Keyed<'subject'> & { saved?: unknown };

const hasParts = ({ content }: Subject): boolean => Boolean(content.chain ?? content.inputs);

/**
 * Gives chains their links' latest versions, and seals simulations' new inputs. A subject without `saved` is
 * about to be saved, so a link that names it takes what it is going to be.
 */
export async function pinParts(
  db: Db,
  projectId: string,
  subjects: readonly Subject[],
  { reseal = false } = {},
): Promise<Pinned[]> {
  const composite = subjects.filter(hasParts);
  const keys = composite.flatMap(({ key, content }) => [key, ...savedLinkKeys(content)]);
  const known = await findDefinitions(db, projectId, 'subject', keys);
  const assets = await findInputs(
    db,
    projectId,
    composite.map(({ content }) => content),
  );
  const agents = new Map<string, Linkable>(known);
  for (const { key, content } of subjects.filter(({ saved, key }) => !saved && keys.includes(key))) {
    const before = known.get(key);
    const isSame = before && hashOf(before.content) === hashOf(content);
    agents.set(key, { content, archived: false, version: (before?.version ?? 0) + (isSame ? 0 : 1) });
  }
  return subjects.map(({ key, content, saved }) => {
    if (content.chain) return pinLinks(key, content, agents);
    if (!content.inputs || saved) return { content, issues: [] };
    return sealInputs(content, assets, reseal ? [] : known.get(key)?.content.inputs);
  });
}

/** For a launch. A saved chain whose links have changed loses `saved`, and so is saved as its next version. */
export async function pinLaunchedParts<Entry extends Subject & { path: string }>(
  db: Db,
  projectId: string,
  entries: readonly Entry[],
  issues: Issue[],
): Promise<Entry[]> {
  if (!entries.some(hasParts)) return [...entries];
  const pinned = await pinParts(db, projectId, entries);
  const launched = entries.map((entry, index): Entry => {
    const { content, issues: own } = pinned[index] as Pinned;
    issues.push(...own.map(({ path, message }) => ({ path: `${entry.path}.${path}`, message })));
    if (!entry.saved) return { ...entry, content };
    if (own.length > 0 || hashOf(content) === hashOf(entry.content)) return entry;
    if (content.secrets.length === 0) return { ...entry, content, saved: undefined };
    // Or an admin's launch would allow a change that nobody has reviewed.
    issues.push({
      path: entry.path,
      message: `A link of "${entry.key}" has changed, and the chain holds a secret. Update it, on its page or with \`crossrun workflows update ${entry.key}\`, and ask an admin to allow it under Settings, Secrets.`,
    });
    return entry;
  });
  // Those that the launch lists by themselves are checked with it.
  const listed = new Set(entries.map(({ key }) => key));
  const savedLinks = placedLinks(launched).flatMap((link) =>
    link.version && !listed.has(link.key) ? { ...link, saved: true } : [],
  );
  issues.push(...(await secretIssues(db, projectId, savedLinks)));
  return launched;
}
