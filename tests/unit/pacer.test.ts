import { expect, test } from 'vitest';
import { gate } from '$lib/server/platform/gate';
import { Pacer } from '../../server/http/pacer';

test("a project's backlog starts in order, and another project does not wait behind it", async () => {
  const pacer = new Pacer();
  const started: (number | string)[] = [];
  const all = Array.from({ length: 100 }, (_, n) => pacer.turn('busy').then(() => started.push(n)));
  await Promise.all([...all, pacer.turn('calm').then(() => started.push('calm'))]);
  expect(started.splice(8, 1)).toEqual(['calm']);
  expect(started).toEqual([...Array(100).keys()]);
});

test('a gate holds what fits, lets the oversized in alone, and frees the room of failed work', async () => {
  const through = gate(10);
  let held = 0;
  const seen: number[] = [];
  async function work(weight: number) {
    seen.push((held += weight));
    await new Promise(setImmediate);
    held -= weight;
    throw new Error('It failed.');
  }
  await Promise.allSettled([4, 6, 25, 3].map((weight) => through('one', () => work(weight), weight)));
  expect(seen).toEqual([4, 10, 25, 3]);
});
