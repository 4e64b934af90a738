import { z } from 'zod';
import { key } from './fields';
import { spendCapUsd } from './launch';
import { timestamp, type Operations } from './operation';

/** Names, in which `*` stands for any text. Null allows all. */
const allowed = z.array(key).max(1_000).nullable().default(null);

export const policyRules = z.strictObject({
  subjects: allowed,
  /** As agents and judges name them: `connection/model`. */
  models: allowed,
  machines: allowed,
  /** Of one revision, "Run again" and "Fork" included. */
  maxRuns: z.int32().min(1).nullable().default(null),
  /** The highest spend cap, and the cap of a revision that sets none. */
  maxSpendUsd: spendCapUsd.nullable().default(null),
});
export type PolicyRules = z.output<typeof policyRules>;

export const policy = z.object({
  rules: policyRules,
  /** 0 until an admin has set it. */
  version: z.int(),
  changedBy: z.string().nullable(),
  changedAt: timestamp.nullable(),
});
export type Policy = z.output<typeof policy>;

export const policyDecision = z.object({
  policy,
  /** Empty when it is allowed. */
  violations: z.array(z.object({ path: z.string(), message: z.string() })),
  at: timestamp,
});
export type PolicyDecision = z.output<typeof policyDecision>;

export const policyOperations = {} satisfies Operations;
