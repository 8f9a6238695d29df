/** A stretch of time, in milliseconds since 1970. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

/** A span, and where its timeline keeps it until the next change. */
export interface Found extends Span {
  readonly block: number;
  readonly index: number;
}

const BLOCK_NUMBERS = 512;
/** Of the spans that start before a time, only this many are asked whether they last until then. */
const LOOK_BACK = 32;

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

/** Spans in the order of their starts. Each is two numbers in a short array, so a million take 16 MB and move cheaply. */
export class Timeline {
  #blocks: number[][] = [];

  add(from: number, to: number): void {
    const last = this.#blocks[this.#blocks.length - 1];
    if (!last || from >= (last[last.length - 2] as number)) {
      if (last && last.length < BLOCK_NUMBERS) last.push(from, to);
      else this.#blocks.push([from, to]);
      return;
    }
    const [block, index] = this.#placeOf(from);
    const numbers = this.#blocks[block] as number[];
    numbers.splice(index, 0, from, to);
    if (numbers.length > 2 * BLOCK_NUMBERS) this.#blocks.splice(block + 1, 0, numbers.splice(BLOCK_NUMBERS));
  }

  /** A span that overlaps this one. Of several it is the first to end, which later spans are least likely to need. */
  overlapping(from: number, to: number): Found | undefined {
    let [block, index] = this.#placeOf(from);
    const next = this.#at(block, index);
    let best = next && next.from <= to ? next : undefined;
    for (let left = LOOK_BACK; left > 0 && (index > 0 || block > 0); left--) {
      index = (index || (this.#blocks[--block] as number[]).length) - 2;
      const end = this.#blocks[block]?.[index + 1] as number;
      if (end >= from && (!best || end <= best.to)) best = this.#at(block, index);
    }
    return best;
  }

  remove({ block, index }: Found): void {
    const numbers = this.#blocks[block] as number[];
    // Twins mostly come in order, and `shift` moves nothing.
    if (index > 0) numbers.splice(index, 2);
    else for (let n = 0; n < 2; n++) numbers.shift();
    if (numbers.length === 0) this.#blocks.splice(block, 1);
  }

  /** Drops the blocks whose spans all start before a time, and gives the number of those spans. */
  forgetBefore(time: number): number {
    return this.#blocks.splice(0, this.#placeOf(time)[0]).reduce((sum, { length }) => sum + length / 2, 0);
  }

  /** Where the first span is that starts at this time or later. */
  #placeOf(time: number): [block: number, index: number] {
    const blocks = this.#blocks;
    if ((blocks[0]?.[0] ?? time) >= time) return [0, 0];
    const block = firstWhere(blocks.length, (place) => (blocks[place]?.at(-2) as number) >= time);
    const numbers = blocks[block] ?? [];
    return [block, 2 * firstWhere(numbers.length / 2, (place) => (numbers[2 * place] as number) >= time)];
  }

  #at(block: number, index: number): Found | undefined {
    const numbers = this.#blocks[block];
    return numbers && { from: numbers[index] as number, to: numbers[index + 1] as number, block, index };
  }
}
