import { flushSync } from 'svelte';

/** A frame starts no more drawing after this long, which leaves time to paint what was drawn. */
const FRAME_BUDGET_MS = 6;

// eslint-disable-next-line svelte/prefer-svelte-reactivity -- Nothing is drawn from it.
const waiting = new Set<() => void>();
let isScheduled = false;

function giveTurns(): void {
  const until = performance.now() + FRAME_BUDGET_MS;
  try {
    for (const draw of waiting) {
      waiting.delete(draw);
      flushSync(draw);
      if (performance.now() > until) break;
    }
  } finally {
    isScheduled = waiting.size > 0;
    if (isScheduled) requestAnimationFrame(giveTurns);
  }
}

/** Asking again while it waits changes nothing. */
export function takeTurn(draw: () => void): void {
  waiting.add(draw);
  if (!isScheduled) requestAnimationFrame(giveTurns);
  isScheduled = true;
}

/**
 * Follows a value a few frames behind, so that charts which change together are not drawn in one long task.
 * Changes merge while it waits. Call it while a component initialises.
 */
export function inTurns<T>(read: () => T): { readonly current: T } {
  let current = $state.raw(read());
  let latest: T;
  const draw = (): void => void (current = latest);
  $effect(() => {
    latest = read();
    takeTurn(draw);
  });
  $effect(() => () => waiting.delete(draw));
  return {
    get current() {
      return current;
    },
  };
}

/** False until a turn of its own, which takes a part out of its component's first drawing. */
export function afterTurn(): { readonly current: boolean } {
  let isMounted = $state(false);
  $effect(() => void (isMounted = true));
  return inTurns(() => isMounted);
}
