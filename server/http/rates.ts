import { LRUCache } from 'lru-cache';
import { formatCount } from '$lib/domain/format';
import { LIMITS } from '$lib/domain/limits';
import { tooFrequent } from '$lib/domain/refusal';

const KEYS_HELD = 10_000;

/** A token bucket. */
export class Allowance {
  #left: number;
  #at = performance.now();

  constructor(
    private readonly perSecond: number,
    private readonly most: number,
  ) {
    this.#left = most;
  }

  get isSpent(): boolean {
    const now = performance.now();
    this.#left = Math.min(this.most, this.#left + ((now - this.#at) / 1000) * this.perSecond);
    this.#at = now;
    return this.#left < 1;
  }

  /** False, and takes nothing, when it is spent. */
  take(): boolean {
    if (this.isSpent) return false;
    this.#left--;
    return true;
  }
}

/** An allowance for each key, in this process's memory. */
export class Rate {
  readonly #allowances: LRUCache<string, Allowance>;

  constructor(
    private readonly perSecond: number,
    private readonly sender: string,
  ) {
    const memoMethod = (): Allowance => new Allowance(perSecond, perSecond * LIMITS.burstSeconds);
    this.#allowances = new LRUCache({ max: KEYS_HELD, memoMethod });
  }

  take(key: string): boolean {
    return this.#allowances.memo(key).take();
  }

  isSpent(key: string): boolean {
    return this.#allowances.get(key)?.isSpent ?? false;
  }

  refuse(): never {
    throw tooFrequent(`${this.sender} can send at most ${formatCount(this.perSecond)} requests a second.`);
  }

  charge(key: string): void {
    if (!this.take(key)) this.refuse();
  }
}

/** Counts what each key holds open. */
export class Holdings {
  readonly #held = new Map<string, number>();

  constructor(private readonly most: number) {}

  isFull(key: string): boolean {
    return this.#held.get(key) === this.most;
  }

  /** False, and adds nothing, when the key is full. */
  add(key: string): boolean {
    if (this.isFull(key)) return false;
    this.#held.set(key, (this.#held.get(key) ?? 0) + 1);
    return true;
  }

  remove(key: string): void {
    const held = this.#held.get(key) ?? 0;
    if (held > 1) this.#held.set(key, held - 1);
    else this.#held.delete(key);
  }
}
