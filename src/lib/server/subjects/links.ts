import { subjectKind, type SubjectKind } from '$lib/domain/catalog';
import { linksOf, placeholdersOf } from '$lib/domain/chains';
import type { Issue } from '$lib/domain/refusal';
import type { Link, SubjectContent } from '$lib/protocol/subjects';
import { unusable } from '../definitions/issues';

export interface Linkable {
  version: number;
  content: SubjectContent;
  archived: boolean;
}

const UNLINKABLE: Partial<Record<SubjectKind, string>> = {
  own: 'an own agent',
  chain: 'a workflow',
  service: 'a workflow',
  simulation: 'a simulation',
};

export function savedLinkKeys({ chain = [] }: SubjectContent): string[] {
  return chain.flatMap((link) => ('files' in link ? [] : link.key));
}

export function linkProblem(key: string, agent: Linkable | undefined): string | undefined {
  const what = agent && UNLINKABLE[subjectKind(agent.content)];
  return what
    ? `"${key}" is ${what}. A link is a command, a model or a coding CLI.`
    : unusable('subject', key, agent);
}

function promptProblem(link: Link, index: number): string | undefined {
  const names = placeholdersOf(link);
  const unknown = names.find((name) => name !== 'prompt' && name !== 'answer');
  if (unknown) return `A link's prompt takes {{prompt}} and {{answer}}, and no {{${unknown}}}.`;
  return index === 0 && names.includes('answer') ? 'The first link has no {{answer}} before it.' : undefined;
}

/** A chain with a copy of each saved agent in it, so that its version alone says what runs. */
export function pinLinks(
  key: string,
  content: SubjectContent,
  agents: ReadonlyMap<string, Linkable>,
): { content: SubjectContent; issues: Issue[] } {
  const issues: Issue[] = [];
  const chain = content.chain?.map((link, index): Link => {
    const report = (message?: string): unknown => message && issues.push({ path: `chain.${index}`, message });
    report(promptProblem(link, index));
    if ('files' in link) return link;
    const agent = agents.get(link.key);
    const problem = link.key === key ? 'A chain cannot be a link of itself.' : linkProblem(link.key, agent);
    report(problem);
    const pinned = agent && !problem ? { version: agent.version, content: agent.content } : undefined;
    return { ...link, pinned };
  });
  // One link can leave the next a file to run, so an admin allows the chain as a whole.
  const secrets = [...new Set(linksOf({ chain }).flatMap((link) => link.content.secrets))];
  for (const [index, name] of content.secrets.entries()) {
    const wasPinned = content.chain?.some((link) => 'pinned' in link);
    if (!secrets.includes(name) && !wasPinned)
      issues.push({ path: `secrets.${index}`, message: `List ${name} on the link that needs it.` });
  }
  return { content: { ...content, chain, secrets }, issues };
}
