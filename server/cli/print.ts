import { stripVTControlCharacters } from 'node:util';

export interface JsonOption {
  json?: boolean;
}

/** A command's result, as JSON or for people. */
export function print<T>({ json }: JsonOption, result: T, forPeople: string | ((result: T) => string)): void {
  const text = json
    ? JSON.stringify(result, null, 2)
    : stripVTControlCharacters(typeof forPeople === 'string' ? forPeople : forPeople(result));
  // A reader such as `head` may leave early.
  process.stdout.once('error', () => process.exit());
  process.stdout.write(`${text}\n`);
}
