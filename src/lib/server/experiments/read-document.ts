import { z } from 'zod';
import { invalid, type Issue } from '$lib/domain/refusal';
import { experimentDocument, type ExperimentDocument } from '$lib/protocol/launch';
import { issuesOf, tryParse } from '$lib/protocol/operation';

type Entries<Field extends 'tasks' | 'agents'> = (ExperimentDocument[Field][number] | undefined)[];

/** A document with holes where it couldn't be read. */
export type ReadableParts = Partial<Omit<ExperimentDocument, 'tasks' | 'agents'>> & {
  tasks: Entries<'tasks'>;
  agents: Entries<'agents'>;
};

const { tasks, agents, ...settings } = experimentDocument.shape;
const orHole = <T extends z.ZodType>(schema: T): z.ZodCatch<z.ZodOptional<T>> =>
  z.optional(schema).catch(undefined);
const readable = z.object({
  ...Object.fromEntries(Object.entries(settings).map(([name, schema]) => [name, orHole(schema)])),
  tasks: z.array(orHole(tasks.element)).catch([]),
  agents: z.array(orHole(agents.element)).catch([]),
});

/** A faulty document still gives its readable parts, so that one refusal can name every problem. */
export function readDocument(input: unknown): {
  document?: ExperimentDocument;
  parts: ReadableParts;
  issues: Issue[];
} {
  const result = tryParse(experimentDocument, input);
  if (result.success) return { document: result.data, parts: result.data, issues: [] };
  const issues = issuesOf(result.error);
  if (result.isPartial) throw invalid(issues);
  const parts = readable.safeParse(input);
  if (!parts.success) throw invalid(issues);
  return { parts: parts.data, issues };
}
