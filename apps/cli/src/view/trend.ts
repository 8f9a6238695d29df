const [SECOND, MINUTE, HOUR] = [1000, 60_000, 3_600_000];

/** Each width is a multiple of the one before, so that narrow buckets add up to wide ones exactly. */
const WIDTHS = [
  SECOND,
  5 * SECOND,
  15 * SECOND,
  30 * SECOND,
  MINUTE,
  5 * MINUTE,
  15 * MINUTE,
  30 * MINUTE,
  HOUR,
  3 * HOUR,
];
const MAX_BUCKETS = 100;
const MIN_BUCKETS = 20;

function widthFor(span: number): number {
  const least = span / MAX_BUCKETS;
  return WIDTHS.find((width) => width >= least) ?? 3 * HOUR * 2 ** Math.ceil(Math.log2(least / (3 * HOUR)));
}

/** Buckets of equal width, in milliseconds since 1970. */
export interface Axis {
  readonly start: number;
  readonly width: number;
  readonly length: number;
}

export function axisOver(from: number, to: number): Axis {
  const width = widthFor(to - from);
  const last = Math.floor(to / width);
  const length = Math.max(MIN_BUCKETS, last - Math.floor(from / width) + 1);
  return { start: (last - length + 1) * width, width, length };
}

/** Counts over time. Its buckets widen as its times spread, so it stays small. */
export class Trend {
  #counts = new Map<number, number>();
  #width = SECOND;
  #first = Infinity;
  #last = -Infinity;

  add(at: number): void {
    if (at < this.#first) this.#first = at;
    if (at > this.#last) this.#last = at;
    if (this.#last - this.#first > this.#width * MAX_BUCKETS) this.#widen();
    this.#count(at, 1);
  }

  /** The axis has to span all that was added. */
  along({ start, width, length }: Axis): number[] {
    const counts = new Array<number>(length).fill(0);
    for (const [bucket, count] of this.#counts) {
      const index = Math.floor((bucket * this.#width - start) / width);
      counts[index] = (counts[index] ?? 0) + count;
    }
    return counts;
  }

  #count(at: number, count: number): void {
    const bucket = Math.floor(at / this.#width);
    this.#counts.set(bucket, (this.#counts.get(bucket) ?? 0) + count);
  }

  #widen(): void {
    const [counts, width] = [this.#counts, this.#width];
    [this.#counts, this.#width] = [new Map<number, number>(), widthFor(this.#last - this.#first)];
    for (const [bucket, count] of counts) this.#count(bucket * width, count);
  }
}
