import { formatCount } from '../../domain/format';
import { jsonExcess, nestsDeeper } from '../../domain/nesting';
import { TRAJECTORY_LIMITS } from './limits';

export type Parsed = { value: unknown; error?: undefined } | { error: string; pastLimit?: true };

const { nesting, recordValues } = TRAJECTORY_LIMITS;
const STRING_OR_NON_FINITE = /"[^"\\]*(?:\\[^][^"\\]*)*"?|NaN|-?Infinity/g;
const TOO_DEEP: Parsed = { error: `It is nested more than ${nesting} levels deep.`, pastLimit: true };

function parseAllowingNaN(source: string): unknown {
  try {
    return JSON.parse(source);
  } catch (error) {
    // Python writes these bare.
    if (!/NaN|Infinity/.test(source)) throw error;
    return JSON.parse(source.replace(STRING_OR_NON_FINITE, (found) => (found[0] === '"' ? found : 'null')));
  }
}

export function parseJson(source: string): Parsed {
  const excess = jsonExcess(source, recordValues, nesting);
  if (excess === 'nesting') return TOO_DEEP;
  if (excess) {
    return { error: `It holds more than ${formatCount(recordValues)} values.`, pastLimit: true };
  }
  try {
    const value = parseAllowingNaN(source);
    return nestsDeeper(value, nesting) ? TOO_DEEP : { value };
  } catch {
    // The parser's own message quotes the text, which may hold a secret.
    return { error: 'It is not valid JSON.' };
  }
}

/** The object or list that a string holds as JSON; anything else as it is. */
export function unwrapJson(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*[{[]/.test(value)) return value;
  const parsed = parseJson(value);
  return parsed.error === undefined ? parsed.value : value;
}
