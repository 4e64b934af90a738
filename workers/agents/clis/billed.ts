import { parseJson } from '$lib/formats/trajectories/json';
import type { Tokens } from '$lib/server/connections/prices';

const MOST_CHARACTERS = 64 * 2 ** 20;

type Usage = Record<string, unknown>;
interface Message {
  usage?: Usage;
  usageMetadata?: Usage;
  message?: Message;
  response?: Message;
}

/** Each provider has its own names for the figures, and only one provider's are there. */
function tokensOf(usage: Usage): Tokens {
  const sum = (...paths: string[]): number =>
    paths.reduce((total, path) => {
      const [name = '', inner] = path.split('.');
      return total + (Number(inner ? (usage[name] as Usage | undefined)?.[inner] : usage[name]) || 0);
    }, 0);
  // Anthropic leaves cached tokens out of its input, and Google thoughts out of its output.
  const [read, written] = [sum('cache_read_input_tokens'), sum('cache_creation_input_tokens')];
  return {
    inputTokens: sum('input_tokens', 'prompt_tokens', 'promptTokenCount') + read + written,
    outputTokens: sum('output_tokens', 'completion_tokens', 'candidatesTokenCount', 'thoughtsTokenCount'),
    cachedTokens:
      read +
      sum(
        'input_tokens_details.cached_tokens',
        'prompt_tokens_details.cached_tokens',
        'cachedContentTokenCount',
      ),
    cacheWriteTokens: written,
  };
}

/** Passes a provider's answer on, as events or as one JSON document, and tells its tokens each time it says more of them. */
export async function* watchUsage(
  answer: AsyncIterable<Buffer>,
  onTokens: (tokens: Tokens) => void,
): AsyncGenerator<Buffer> {
  const usage: Usage = {};
  function read(text: string): void {
    const parsed = text.includes('"usage') && parseJson(text.replace(/^data:/, ''));
    if (!parsed || parsed.error !== undefined) return;
    for (const one of [parsed.value].flat() as (Message | null)[]) {
      const told = one?.usage ?? one?.usageMetadata ?? (one?.message ?? one?.response)?.usage;
      for (const [name, figure] of Object.entries(told ?? {})) usage[name] = figure ?? usage[name];
      if (told) onTokens(tokensOf(usage));
    }
  }

  const decoder = new TextDecoder();
  let held = '';
  let isDocument: boolean | undefined;
  try {
    for await (const chunk of answer) {
      const text = decoder.decode(chunk, { stream: true });
      if (text.trim()) isDocument ??= /^\s*[{[]/.test(text);
      const lines = isDocument ? [text] : text.split('\n');
      lines[0] = held + lines[0];
      held = lines.pop() ?? '';
      if (held.length > MOST_CHARACTERS) throw new Error('its answer is too long to be counted');
      lines.forEach(read);
      yield chunk;
    }
  } finally {
    read(held);
  }
}
