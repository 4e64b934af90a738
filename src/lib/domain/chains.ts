interface Named {
  key: string;
  prompt?: string;
}

type Link<Content> = (Named & { pinned?: { version: number; content: Content } }) | (Named & Content);

export interface LinkedAgent<Content> extends Named {
  content: Content;
  /** Of a saved agent. One that is given in place has none. */
  version?: number;
}

/** The agents that a chain runs, in order, once its saved ones are pinned. Any other subject has none. */
export function linksOf<Content extends { files: unknown[] }>(subject: {
  chain?: readonly Link<Content>[];
}): LinkedAgent<Content>[] {
  return (subject.chain ?? []).flatMap((link): LinkedAgent<Content>[] => {
    if (!('files' in link))
      return link.pinned ? [{ key: link.key, prompt: link.prompt, ...link.pinned }] : [];
    const { key, prompt, ...content } = link;
    return [{ key, prompt, content: content as unknown as Content }];
  });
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
