import { Bucketing, thinMarks, type Bucket, type Curve, type Mark } from './series';

/** Many runs' curves as one: each run weighs the same in a bucket's mean, and its range holds every point. */
export class SeriesGroup {
  runs = 0;
  readonly #buckets = new Map<number, Bucket>();
  #marks: Mark[] = [];
  readonly #totals = { count: 0, nonFiniteCount: 0, firstStep: Infinity, lastStep: -Infinity };

  /** No curve that is added may have wider buckets. */
  constructor(readonly width: number) {}

  add(curve: Curve): void {
    if (curve.firstStep === null || curve.lastStep === null) return;
    const totals = this.#totals;
    this.runs++;
    totals.count += curve.count;
    totals.nonFiniteCount += curve.nonFiniteCount;
    totals.firstStep = Math.min(totals.firstStep, curve.firstStep);
    totals.lastStep = Math.max(totals.lastStep, curve.lastStep);
    if (curve.nonFinite.length)
      this.#marks = thinMarks(
        [...this.#marks, ...curve.nonFinite].sort((a, b) => a.step - b.step),
        this.width,
      );
    const buckets =
      curve.width === this.width
        ? curve.buckets
        : new Bucketing(this.width).addBuckets(curve.buckets).finish();
    for (const { step, min, max, mean } of buckets) {
      const place = Math.floor(step / this.width);
      let bucket = this.#buckets.get(place);
      if (!bucket) this.#buckets.set(place, (bucket = { step, time: 0, min, max, mean, count: 0 }));
      bucket.count++;
      bucket.step = Math.min(bucket.step, step);
      bucket.min = Math.min(bucket.min, min);
      bucket.max = Math.max(bucket.max, max);
      bucket.mean += mean / bucket.count - bucket.mean / bucket.count;
    }
  }

  /** Call it once a run has been added. */
  finish(): Curve {
    const buckets = [...this.#buckets.values()].sort((a, b) => a.step - b.step);
    return { ...this.#totals, width: this.width, buckets, nonFinite: this.#marks };
  }
}
