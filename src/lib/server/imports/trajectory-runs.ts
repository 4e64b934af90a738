import { basename } from 'node:path/posix';
import { clip } from '$lib/domain/text';
import type { Score, Trajectory } from '$lib/formats/trajectories';
import { rewardOf } from '$lib/formats/trajectories/inspect';
import { isObject } from '$lib/formats/trajectories/values';
import type { Verdict } from '$lib/protocol/criteria';
import { hashOfFile, type Survey } from './files';
import type { ImportedRun } from './runs';
import type { OutsideTrial } from './trials';

const EVIDENCE_CHARACTERS = 8_000;
const PARAM_CHARACTERS = 2_000;

/** A score of named values gives a verdict for each. One that is no number judges nothing. */
export function verdictsOf(scores: readonly Score[]): Verdict[] {
  return scores.flatMap(({ name, value, reward, explanation = '' }): Verdict[] => {
    if (reward === undefined) {
      const named = isObject(value) ? Object.entries(value) : [];
      return verdictsOf(
        named.map(([key, one]) => ({ name: `${name}.${key}`, value: one, reward: rewardOf(one) })),
      );
    }
    const evidence = `${clip(explanation, EVIDENCE_CHARACTERS)}\nThe reward is ${reward}, and 1 or more is met.`;
    return [{ key: clip(name, 100), met: reward >= 1, evidence: evidence.trim() }];
  });
}

/** Verdicts decide where there are any, even for an agent that then ran out of time. */
export function judged(
  verdicts: Verdict[],
  { outcome, error }: Pick<Trajectory, 'outcome' | 'error'>,
): Pick<OutsideTrial, 'status' | 'verdicts' | 'error' | 'warnings'> {
  if (verdicts.length > 0) {
    const status = verdicts.every(({ met }) => met) ? 'passed' : 'failed';
    return { status, verdicts, warnings: error ? [clip(error, EVIDENCE_CHARACTERS)] : [] };
  }
  return {
    status: outcome === 'error' ? 'errored' : outcome === 'interrupted' ? 'cancelled' : 'passed',
    error,
  };
}

export function agentName(agent: string | undefined, model: string | undefined): string | undefined {
  return [agent, model].filter(Boolean).join(' / ') || undefined;
}

function paramsOf(values: Record<string, string | undefined>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(values).flatMap(([key, value]) => (value ? [[key, clip(value, PARAM_CHARACTERS)]] : [])),
  );
}

export async function runsOfFile(read: Survey, fileName: string): Promise<ImportedRun[]> {
  const { file, format, trajectories } = read;
  const hash = await hashOfFile(file);
  return trajectories.map((trajectory) => {
    const { key, sessionId, taskId, model, reward, totals, title, target } = trajectory;
    const scores = trajectory.scores?.length
      ? trajectory.scores
      : [{ name: 'reward', value: reward, reward }];
    const agent = agentName(trajectory.agent, model);
    // Only these two have ids that are sure to name one run.
    const identity = format === 'otlp' ? '' : format === 'inspect' ? (sessionId ?? hash) : hash;
    const label = title ?? basename(fileName) + (trajectories.length > 1 ? ` · ${taskId ?? key}` : '');
    return {
      ...judged(verdictsOf(scores), trajectory),
      agent,
      reward,
      task: taskId,
      repeat: trajectory.epoch,
      answer: trajectory.answer,
      start: trajectory.start,
      end: trajectory.end,
      usage: totals,
      key: `${format} ${identity} ${key}`,
      name: taskId && agent ? undefined : label,
      params: paramsOf({ model, target, agentVersion: trajectory.agentVersion }),
      spans: totals.turns + totals.toolCalls,
      parts: [{ file, read, key }],
    };
  });
}
