import { z } from 'zod';

type Run = z.core.$ZodType['_zod']['run'];
type Payload = z.core.ParsePayload;

const ENTRIES_AT_ONCE = 1_000;
const prepared = new WeakSet<object>();

/** Replaces how a schema is read under `abortEarly`. No schema here is asynchronous. */
function whenAborting(
  { _zod }: z.core.$ZodType,
  read: (payload: Payload, run: (payload: Payload) => Payload) => Payload,
): void {
  const run: Run = _zod.run.bind(_zod);
  _zod.run = (payload, context) =>
    'abortEarly' in context && context.abortEarly
      ? read(payload, (given) => run(given, context) as Payload)
      : run(payload, context);
}

function aborted(payload: Payload): Payload {
  for (const issue of payload.issues) Object.assign(issue, { continue: false });
  return payload;
}

function prepareRecord(record: z.ZodRecord): void {
  whenAborting(record, (payload, run) => {
    const given = payload.value;
    const keys = z.core.util.isPlainObject(given) ? Object.keys(given) : [];
    for (let start = 0; keys.length > ENTRIES_AT_ONCE && start < keys.length; start += ENTRIES_AT_ONCE) {
      const part = keys
        .slice(start, start + ENTRIES_AT_ONCE)
        .map((key) => [key, (given as Record<string, unknown>)[key]]);
      const read = run({ value: Object.fromEntries(part), issues: [] });
      if (read.issues.length > 0) return aborted(read);
    }
    return run(payload);
  });
}

/**
 * By itself, zod's `abortEarly` stops only at a value of the wrong type. It reads on past an item that fails a
 * check, and through all of a record. This makes it stop at those too.
 */
export function stopAtFirstFault(part: unknown): void {
  if (typeof part !== 'object' || part === null || prepared.has(part)) return;
  prepared.add(part);
  if (part instanceof z.ZodArray) whenAborting(part.element, (payload, run) => aborted(run(payload)));
  if (part instanceof z.ZodRecord) prepareRecord(part);
  Object.values(part instanceof z.ZodType ? part.def : part).forEach(stopAtFirstFault);
}
