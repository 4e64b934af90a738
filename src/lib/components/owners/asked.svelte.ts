import { keptFresh } from '$lib/client/kept-fresh.svelte';

/** Reads once for each question, and not at all while that is undefined. Call it while a component initialises. */
export function asked<T>(
  question: () => string | undefined,
  read: (signal: AbortSignal) => Promise<T>,
): { readonly current: T | undefined } {
  const answer = keptFresh({
    question: () => question() ?? '',
    wanted: () => question() !== undefined,
    head: () => 0,
    live: () => false,
    read: async (signal) => ({ version: 0, value: await read(signal) }),
  });
  return {
    get current() {
      return answer.current?.value;
    },
  };
}
