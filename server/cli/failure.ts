import { isRefusal } from '$lib/domain/refusal';

/** docs/cli.md promises these. */
export const EXIT = { notMet: 1, refused: 2, fault: 3 } as const;

/** What a command prints and exits with when it cannot go on. */
export interface Failure {
  text: string;
  exitCode: number;
}

export function failureOf(error: unknown): Failure {
  if (!isRefusal(error)) {
    const isDebugging = /^(debug|trace)$/.test(process.env.CROSSRUN_LOG ?? '');
    const text = error instanceof Error ? (isDebugging && error.stack) || error.message : String(error);
    return { text, exitCode: EXIT.fault };
  }
  const issues = error.issues.map(({ path, message }) => (path ? `${path}: ${message}` : message));
  const repeatsFirstIssue = issues[0] !== undefined && error.message.startsWith(issues[0]);
  return {
    text: [...(repeatsFirstIssue ? [] : [error.message]), ...issues].join('\n'),
    exitCode: EXIT.refused,
  };
}

export function exitWith({ text, exitCode }: Failure): void {
  process.stderr.write(`${text}\n`, () => process.exit(exitCode));
}
