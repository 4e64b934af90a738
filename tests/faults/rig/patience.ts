import { setTimeout as sleep } from 'node:timers/promises';
import { isRefusal, REFUSAL_STATUS } from '$lib/domain/refusal';

const GIVE_UP_MS = 180_000;
const REST_MS = 150;

/** Repeats a request until the server gives a final answer, as a careful client would. */
export async function insist<T>(request: () => Promise<T>): Promise<T> {
  const deadline = performance.now() + GIVE_UP_MS;
  for (;;) {
    try {
      return await request();
    } catch (error) {
      if (isFinal(error) || performance.now() > deadline) throw error;
      await sleep(REST_MS);
    }
  }
}

export const isFinal = (error: unknown) => isRefusal(error) && REFUSAL_STATUS[error.code] < 429;

/** Whether the condition came true in time. One that throws is not true yet. */
export async function until(condition: () => unknown, limitMs = GIVE_UP_MS) {
  const deadline = performance.now() + limitMs;
  while (!(await (async () => condition())().catch(() => false))) {
    if (performance.now() > deadline) return false;
    await sleep(REST_MS);
  }
  return true;
}

/** Repeats a step until the answer is called, which waits for the step under way. */
export function repeat(restMs: number, step: () => unknown) {
  let going = true;
  const ended = (async () => {
    while (going) {
      await step();
      await sleep(restMs);
    }
  })();
  ended.catch(() => {});
  return () => ((going = false), ended);
}
