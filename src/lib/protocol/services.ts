import { z } from 'zod';
import { workspacePath } from './fields';

const MIB = 2 ** 20;

export const SERVICE_LIMITS = {
  events: 20_000,
  answerBytes: 32 * MIB,
  /** Of a workspace that is sent, or of the files that come back. */
  files: 1_000,
  workspaceBytes: 16 * MIB,
  workflows: 1_000,
} as const;

const label = z.union([z.string().min(1).max(200), z.number().transform(String)]);
const optionalText = z
  .string()
  .nullish()
  .transform((text) => text ?? '');

export const servedWorkflow = z.object({ name: label, version: label, description: optionalText });
export type ServedWorkflow = z.output<typeof servedWorkflow>;

export const description = z.object({ workflows: z.array(servedWorkflow).max(SERVICE_LIMITS.workflows) });

export const offerAnswer = z.object({ accepted: z.boolean(), reason: optionalText, repair: optionalText });

export const carriedFile = z.object({
  path: workspacePath,
  base64: z.base64(),
  executable: z.boolean().nullish(),
});
export type CarriedFile = z.output<typeof carriedFile>;

export const serviceEnding = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('finished'),
    answer: z.string(),
    log: optionalText,
    durationMs: z.number().min(0).max(1e12),
    files: z.array(carriedFile).max(SERVICE_LIMITS.files).nullish(),
  }),
  z.object({ kind: z.literal('errored'), error: z.string() }),
  z.object({ kind: z.literal('cancelled') }),
]);
export type ServiceEnding = z.output<typeof serviceEnding>;

/** Events are read one by one, so that a bad one does not cost the others. */
export const runReport = z
  .object({
    events: z.array(z.unknown()).nullish(),
    ending: serviceEnding.nullish(),
  })
  // The rest is asked for next, and the ending waits for it.
  .transform((report) =>
    report.events && report.events.length > SERVICE_LIMITS.events
      ? { events: report.events.slice(0, SERVICE_LIMITS.events), ending: null }
      : report,
  );
export type RunReport = z.output<typeof runReport>;

export const STANDINGS = ['kept', 'reported'] as const;

export const ruling = z.object({ stands: z.enum(STANDINGS), note: optionalText });
export type Ruling = z.output<typeof ruling>;
