/** Plain loops, since every large request passes here. */
export function nestsDeeper(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (levels === 0) return true;
  if (Array.isArray(value)) {
    for (const inner of value) if (typeof inner === 'object' && nestsDeeper(inner, levels - 1)) return true;
    return false;
  }
  for (const key in value) {
    const inner = (value as Record<string, unknown>)[key];
    if (typeof inner === 'object' && nestsDeeper(inner, levels - 1)) return true;
  }
  return false;
}

/** Whether its lists and objects have more than so many members in all. */
export function holdsMore(value: unknown, most: number): boolean {
  let left = most;
  function overflows(inner: unknown): boolean {
    if (typeof inner !== 'object' || inner === null) return false;
    if (Array.isArray(inner)) return (left -= inner.length) < 0 || inner.some(overflows);
    for (const key in inner)
      if (--left < 0 || overflows((inner as Record<string, unknown>)[key])) return true;
    return false;
  }
  return overflows(value);
}

const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, OPEN_OBJECT, CLOSE_LIST, CLOSE_OBJECT] = [...'"\\,[{]}'].map(
  (mark) => mark.charCodeAt(0),
);
/** A shorter text costs little to parse, whatever it holds. */
const SCANNED_FROM = 2 ** 20;

function endOfString(source: string, start: number): number {
  for (let at = start; (at = source.indexOf('"', at + 1)) >= 0;) {
    let before = at - 1;
    while (source.charCodeAt(before) === BACKSLASH) before--;
    if ((at - before) % 2 === 1) return at;
  }
  return source.length;
}

/** Which limit a long JSON text is past, found without the memory that parsing it would take. */
export function jsonExcess(source: string, values: number, levels: number): 'values' | 'nesting' | undefined {
  if (source.length < SCANNED_FROM) return undefined;
  for (let at = 0, count = 0, depth = 0; at < source.length; at++) {
    const code = source.charCodeAt(at);
    if (code === QUOTE) at = endOfString(source, at);
    else if (code === CLOSE_LIST || code === CLOSE_OBJECT) depth--;
    else if (code === COMMA || code === OPEN_LIST || code === OPEN_OBJECT) {
      if (++count > values) return 'values';
      if (code !== COMMA && ++depth > levels) return 'nesting';
    }
  }
  return undefined;
}
