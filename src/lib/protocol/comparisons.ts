import { z } from 'zod';
import { objectiveChoice, objectivePin, subjectScores } from './evaluations';
import { key } from './fields';
import { byId, id, listOf, nothing, paging, timestamp, type Operations } from './operation';

export const MOST_CANDIDATES = 20;

export const contest = z.object({
  key: z.string(),
  /** Cases on which both have a value. Only they are compared. */
  cases: z.int(),
  /** The mean over those of this candidate's value less the other's. */
  difference: z.number().nullable(),
  /** Corrected for every test in the comparison. */
  p: z.number(),
  result: z.enum(['better', 'worse', 'tie']),
  explanation: z.string(),
});

export const standing = z.object({
  rank: z.int(),
  tied: z.boolean(),
  /** How it stands to the next candidate. Null for the last. */
  next: z.object({ explanation: z.string(), measures: z.array(contest) }).nullable(),
});

export const candidate = z.object({
  ...subjectScores.shape,
  ...standing.shape,
  name: z.string(),
  evaluationId: id,
  experiment: z.object({ id, name: z.string() }),
  revision: z.object({ id, number: z.int() }),
});
export type Candidate = z.output<typeof candidate>;

export const comparison = z.object({
  id,
  name: z.string(),
  objective: objectivePin,
  /** Best first. */
  candidates: z.array(candidate),
  /** What keeps the candidates from being like for like. */
  notes: z.array(z.string()),
  createdBy: z.string(),
  createdAt: timestamp,
});
export type Comparison = z.output<typeof comparison>;

export const newComparison = z.strictObject({
  name: key.default('Untitled comparison'),
  ...objectiveChoice,
  /** That of the first candidate's evaluation, unless given. */
  objective: key.optional(),
  /** Without an agent, every agent that the evaluation scored. */
  candidates: z
    .array(z.strictObject({ evaluationId: id, agent: key.optional() }))
    .min(1, 'Give at least two candidates.')
    .max(MOST_CANDIDATES),
});
export type NewComparison = z.output<typeof newComparison>;

export const comparisonOperations = {
  'GET /comparisons': {
    summary: 'List comparisons, newest first',
    input: paging,
    output: listOf(comparison),
  },
  'POST /comparisons': {
    summary: 'Rank evaluated agents under one objective version',
    input: newComparison,
    output: comparison,
    status: 201,
  },
  'GET /comparisons/:id': { summary: 'Get a comparison', input: byId, output: comparison },
  'DELETE /comparisons/:id': { summary: 'Delete a comparison', input: byId, output: nothing },
} satisfies Operations;
