/** A stretch of time, in milliseconds since 1970. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

/** A span, and where its timeline keeps it until the next change. */
export interface Found extends Span {
  readonly tag: number;
  readonly block: number;
  readonly index: number;
}

/** A span is kept as its start, its end and its tag. */
const WIDTH = 3;
const BLOCK_NUMBERS = 256 * WIDTH;
/** How many spans are looked at on each side of a time. Once one is found, the search for a better one is kept short. */
const REACH = 1024;
const SPARE_REACH = 32;

/** Whether a span with this tag is of use. */
export type Fits = (tag: number) => boolean;

/** The first of `count` places at which `isPast` holds, given that it holds at all later ones. */
function firstWhere(count: number, isPast: (place: number) => boolean): number {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isPast(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

const found = (numbers: readonly number[], block: number, index: number): Found => ({
  from: numbers[index] as number,
  to: numbers[index + 1] as number,
  tag: numbers[index + 2] as number,
  block,
  index,
});

/** Spans in the order of their starts. They are kept in short arrays, so a million take 24 MB and move cheaply. */
export class Timeline {
  #blocks: number[][] = [];
  #longest = 0;

  add(from: number, to: number, tag: number): void {
    this.#longest = Math.max(this.#longest, to - from);
    const last = this.#blocks[this.#blocks.length - 1];
    if (!last || from >= (last[last.length - WIDTH] as number)) {
      if (last && last.length < BLOCK_NUMBERS) last.push(from, to, tag);
      else this.#blocks.push([from, to, tag]);
      return;
    }
    const [block, index] = this.#placeOf(from);
    const numbers = this.#blocks[block] as number[];
    numbers.splice(index, 0, from, to, tag);
    if (numbers.length > 2 * BLOCK_NUMBERS) this.#blocks.splice(block + 1, 0, numbers.splice(BLOCK_NUMBERS));
  }

  /** A span that fits and overlaps this one. Of several it is the first to end, which later spans are least likely to need. */
  overlapping(from: number, to: number, fits: Fits): Found | undefined {
    let [block, index] = this.#placeOf(from);
    let best = this.#next(block, index, to, fits);
    for (let looked = 0; looked < (best ? SPARE_REACH : REACH) && (index > 0 || block > 0); looked++) {
      index = (index || (this.#blocks[--block] as number[]).length) - WIDTH;
      const numbers = this.#blocks[block] as number[];
      if ((numbers[index] as number) + this.#longest < from) break;
      const end = numbers[index + 1] as number;
      if (end >= from && (!best || end <= best.to) && fits(numbers[index + 2] as number))
        best = found(numbers, block, index);
    }
    return best;
  }

  remove({ block, index }: Found): void {
    const numbers = this.#blocks[block] as number[];
    // Twins mostly come in order, and `shift` moves nothing.
    if (index > 0) numbers.splice(index, WIDTH);
    else for (let n = 0; n < WIDTH; n++) numbers.shift();
    if (numbers.length === 0) this.#blocks.splice(block, 1);
  }

  /** Drops the blocks whose spans all start before a time, and gives the number of those spans. */
  forgetBefore(time: number): number {
    return this.#blocks.splice(0, this.#placeOf(time)[0]).reduce((sum, { length }) => sum + length / WIDTH, 0);
  }

  /** Where the first span is that starts at this time or later. */
  #placeOf(time: number): [block: number, index: number] {
    const blocks = this.#blocks;
    if ((blocks[0]?.[0] ?? time) >= time) return [0, 0];
    const block = firstWhere(blocks.length, (place) => (blocks[place]?.at(-WIDTH) as number) >= time);
    const numbers = blocks[block] ?? [];
    return [block, WIDTH * firstWhere(numbers.length / WIDTH, (place) => (numbers[WIDTH * place] as number) >= time)];
  }

  /** The first span from this place on that fits, and starts no later than `to`. */
  #next(block: number, index: number, to: number, fits: Fits): Found | undefined {
    for (let left = REACH; left > 0; left--) {
      const numbers = this.#blocks[block];
      if (!numbers || (numbers[index] as number) > to) break;
      if (fits(numbers[index + 2] as number)) return found(numbers, block, index);
      if ((index += WIDTH) === numbers.length) [block, index] = [block + 1, 0];
    }
    return undefined;
  }
}
