interface Line {
  used: number;
  waiting: { weight: number; enter(): void }[];
}

/** Runs `work` once its key has room for its weight. */
export type Gate = <T>(key: string, work: () => PromiseLike<T>, weight?: number) => Promise<T>;

/** Each key has the same room, and a line of its own that is served in order. Work of any weight fits alone. */
export function gate(room: number): Gate {
  const lines = new Map<string, Line>();
  const fits = ({ used }: Line, weight: number): boolean => used === 0 || used + weight <= room;

  return async (key, work, weight = 1) => {
    const line = lines.get(key) ?? { used: 0, waiting: [] };
    lines.set(key, line);
    if (line.waiting.length === 0 && fits(line, weight)) line.used += weight;
    else await new Promise<void>((enter) => line.waiting.push({ weight, enter }));
    try {
      return await work();
    } finally {
      line.used -= weight;
      for (let next; (next = line.waiting[0]) && fits(line, next.weight); line.waiting.shift()) {
        line.used += next.weight;
        next.enter();
      }
      if (line.used === 0) lines.delete(key);
    }
  };
}
