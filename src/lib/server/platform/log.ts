import { hostname } from 'node:os';
import { pino, stdTimeFunctions, type DestinationStream, type Logger } from 'pino';

export type { Logger };

interface LoggedError {
  type: string;
  message: string;
  code?: unknown;
  stack?: string;
  cause?: LoggedError;
}

const DEEPEST_CAUSE = 3;

/**
 * Only these fields: libraries hang requests, rows and parameters on their errors, and those can hold secrets.
 * Drizzle also writes the parameters into its message, and so into the head of its stack.
 */
function describe(error: unknown, depth = 0): LoggedError {
  if (!(error instanceof Error)) return { type: typeof error, message: String(error) };
  const { name, message, stack, cause, code } = error as NodeJS.ErrnoException;
  const inner = cause !== undefined && depth < DEEPEST_CAUSE ? describe(cause, depth + 1) : undefined;
  const isQuery = 'query' in error && 'params' in error;
  return {
    type: name,
    message: isQuery ? `${inner?.message ?? 'Failed'}, in: ${String(error.query).slice(0, 500)}` : message,
    code,
    stack: stack
      ?.slice(stack.indexOf(message) + message.length)
      .match(/^ +at .*$/gm)
      ?.join('\n'),
    cause: inner,
  };
}

/** JSON lines. They go to standard error, which leaves standard output to what a command prints for its user. */
export function createLog(level: string, to: DestinationStream = process.stderr): Logger {
  return pino(
    {
      level,
      base: { hostname: hostname(), pid: process.pid },
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: { err: (error) => describe(error) },
      hooks: {
        // Left alone, pino would take the error's own message for the line's.
        logMethod(args, method) {
          const [first, text] = args;
          const fields = (first instanceof Error ? { err: first } : first) as { err?: unknown } | undefined;
          if (fields?.err && text === undefined) method.call(this, fields, describe(fields.err).message);
          else method.apply(this, args);
        },
      },
    },
    to,
  );
}
