import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '$lib/domain/refusal';
import type { App } from '$lib/server/platform/app';

const ANSWER_WITHIN_MS = 3_000;

/** A server that is frozen or cut off refuses nothing: it only fails to answer. */
export async function answers(question: PromiseLike<unknown>): Promise<boolean> {
  const answered = Promise.resolve(question).then(
    () => true,
    () => false,
  );
  return Promise.race([answered, sleep(ANSWER_WITHIN_MS, false, { ref: false })]);
}

export async function checkStores({ byKey, redis }: App): Promise<{ PostgreSQL: boolean; Redis: boolean }> {
  const [PostgreSQL, Redis] = await Promise.all([
    answers(byKey`select 1`),
    redis.isReady && answers(redis.ping()),
  ]);
  return { PostgreSQL, Redis };
}

export async function requireReady(app: App): Promise<void> {
  const away = Object.entries(await checkStores(app)).flatMap(([name, isUp]) => (isUp ? [] : [name]));
  if (away.length > 0) throw new Refusal('unavailable', `${away.join(' and ')} cannot be reached.`);
}
