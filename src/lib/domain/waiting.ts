import { plural } from './text';

export function placeInLine(ahead: number): string {
  if (ahead === 0) return 'This run is next.';
  return `${plural(ahead, 'run')} ${ahead === 1 ? 'is' : 'are'} ahead of this one.`;
}
