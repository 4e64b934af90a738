import { MOST_SEED } from '$lib/domain/catalog';
import { hashOf } from '$lib/server/platform/hash';
import type { Trial } from '../trial-context';
import { runCommandAgent } from './command';

/** Each case starts at a place of its own, so that cases share no luck, and its repeats count on from there. */
export function seedOf(seed: number, task: string, repeat: number): number {
  return (parseInt(hashOf([seed, task]).slice(0, 8), 16) + repeat - 1) % (MOST_SEED + 1);
}

/** Its first span keeps what it takes to get the same output again. */
export async function runSimulation(trial: Trial, command: string, baseSeed: number): Promise<void> {
  const { work, ports } = trial;
  const seed = seedOf(baseSeed, work.task.key, work.repeat ?? 1);
  const inputs = work.subject.inputs?.map(({ key, seal }) => ({ key, ...seal }));
  await ports.report([{ type: 'span', kind: 'tool', name: `Seed ${seed}`, input: { seed, inputs } }]);
  const env = { ...work.subject.env, CROSSRUN_SEED: String(seed) };
  await runCommandAgent({ ...trial, work: { ...work, subject: { ...work.subject, env } } }, command);
}
