import { readFileSync } from 'node:fs';

const words = readFileSync('words.txt', 'utf8').trim().split('\n');

function distance(a, b) {
  let row = [...Array(b.length + 1).keys()];
  for (const letter of a) {
    const above = row;
    row = [above[0] + 1];
    for (let at = 1; at <= b.length; at++)
      row[at] = Math.min(above[at] + 1, row[at - 1] + 1, above[at - 1] + Number(letter !== b[at - 1]));
  }
  return row[b.length];
}

export const typed = readFileSync(0, 'utf8').trim();

/** The word that takes the fewest edits. */
export const nearest = (text) => words.toSorted((a, b) => distance(text, a) - distance(text, b))[0];
