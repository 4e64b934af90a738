interface Named {
  key: string;
  prompt?: string;
}

type Link<Content> = (Named & { pinned?: { version: number; content: Content } }) | (Named & Content);

export interface LinkedAgent<Content> extends Named {
  /** Its place in the chain, from 0. */
  index: number;
  content: Content;
  /** Of a saved agent. One that is given in place has none. */
  version?: number;
}

/** The agents that a chain runs, in order, once its saved ones are pinned. Any other subject has none. */
export function linksOf<Content extends { files: unknown[] }>(subject: {
  chain?: readonly Link<Content>[];
}): LinkedAgent<Content>[] {
  return (subject.chain ?? []).flatMap((link, index): LinkedAgent<Content>[] => {
    if (!('files' in link))
      return link.pinned ? [{ index, key: link.key, prompt: link.prompt, ...link.pinned }] : [];
    const { key, prompt, ...content } = link;
    return [{ index, key, prompt, content: content as unknown as Content }];
  });
}

/** The links of a launch's subjects, each with its path in the launch. */
export function placedLinks<Content extends { files: unknown[] }>(
  subjects: readonly { path: string; content: { chain?: readonly Link<Content>[] } }[],
): (LinkedAgent<Content> & { path: string })[] {
  return subjects.flatMap(({ path, content }) =>
    linksOf(content).map((link) => ({ ...link, path: `${path}.chain.${link.index}` })),
  );
}

const PLACEHOLDER = /\{\{ *([A-Za-z_][\w.]*) *\}\}/g;

export function placeholdersOf({ prompt = '' }: Named): string[] {
  return Array.from(prompt.matchAll(PLACEHOLDER), ([, name = '']) => name);
}

/** What a link is told. The first has no answer before it. */
export function linkPrompt({ prompt }: Named, taskPrompt: string, answer?: string): string {
  if (prompt === undefined) return answer ?? taskPrompt;
  return prompt.replace(PLACEHOLDER, (_, name) => (name === 'prompt' ? taskPrompt : (answer ?? '')));
}
