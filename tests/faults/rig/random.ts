import * as prng from 'lib0/prng';

export type Random = ReturnType<typeof seeded>;

export function seeded(seed: number) {
  const generator = prng.create(seed);
  const int = (least: number, most: number) => prng.int32(generator, least, most);
  return {
    int,
    pick: <T>(items: readonly T[]) => items[int(0, items.length - 1)]!,
    shuffled: <T>(items: readonly T[]) =>
      items
        .map((item) => ({ item, place: prng.real53(generator) }))
        .sort((a, b) => a.place - b.place)
        .map(({ item }) => item),
    /** A generator of its own, so that one part's timing does not change another's choices. */
    split: () => seeded(prng.int31(generator, 1, 2 ** 30)),
  };
}
