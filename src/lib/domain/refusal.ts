export interface Issue {
  path: string;
  message: string;
}

export const REFUSAL_STATUS = {
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  wrong_state: 409,
  too_large: 413,
  invalid: 422,
  too_frequent: 429,
  internal: 500,
  unavailable: 503,
} as const;

export type RefusalCode = keyof typeof REFUSAL_STATUS;

/** An error meant for the user: its message says what happened and how to mend it. */
export class Refusal extends Error {
  override readonly name = 'Refusal';

  constructor(
    readonly code: RefusalCode,
    message: string,
    readonly issues: Issue[] = [],
    /** With `too_frequent`: how long the sender should wait. */
    readonly retrySeconds?: number,
  ) {
    super(message);
  }

  toJSON(): { code: RefusalCode; message: string; issues: Issue[] } {
    return { code: this.code, message: this.message, issues: this.issues };
  }
}

/** By name, because the pages' bundle has its own copy of the class. */
export function isRefusal(error: unknown): error is Refusal {
  return error instanceof Error && error.name === 'Refusal';
}

/** Another project's id gets the same answer as a missing one. */
export function found<T>(value: T | null | undefined, what: string): T {
  if (value == null) throw new Refusal('not_found', `There is no such ${what} in this project.`);
  return value;
}

export function tooFrequent(message: string, retrySeconds = 1): Refusal {
  return new Refusal('too_frequent', message, [], retrySeconds);
}

const MOST_ISSUES = 200;

export function invalid(issues: Issue[]): Refusal {
  const [first] = issues;
  const lead = first?.path
    ? `${first.path}: ${first.message}`
    : (first?.message ?? 'The input is not valid.');
  const more = issues.length > 1 ? ` (and ${issues.length - 1} more)` : '';
  return new Refusal('invalid', lead + more, issues.slice(0, MOST_ISSUES));
}
