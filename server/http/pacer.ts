const MOST_STARTS = 8;
const LONG_TURN_MS = 5;

/**
 * Keeps the turns of the event loop short, since a live update takes a dozen of them. Each project starts
 * only a few things in a turn, and only one after a turn that was long.
 */
export class Pacer {
  readonly #waiting = new Map<string, (() => void)[]>();
  readonly #started = new Map<string, number>();
  #starts = MOST_STARTS;

  turn(projectId: string): Promise<void> {
    if ((this.#started.get(projectId) ?? 0) < this.#starts) {
      this.#count(projectId, 1);
      return Promise.resolve();
    }
    const line = this.#waiting.get(projectId) ?? [];
    this.#waiting.set(projectId, line);
    return new Promise((start) => line.push(start));
  }

  #count(projectId: string, more: number): void {
    if (this.#started.size === 0) setImmediate((began: number) => this.#nextTurn(began), performance.now());
    this.#started.set(projectId, (this.#started.get(projectId) ?? 0) + more);
  }

  #nextTurn(began: number): void {
    this.#starts = performance.now() - began > LONG_TURN_MS ? 1 : Math.min(MOST_STARTS, this.#starts + 1);
    this.#started.clear();
    for (const [projectId, line] of this.#waiting) {
      const due = line.splice(0, this.#starts);
      if (line.length === 0) this.#waiting.delete(projectId);
      this.#count(projectId, due.length);
      for (const start of due) start();
    }
  }
}
