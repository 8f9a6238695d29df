/** Thrown when a schema takes more work than its size justifies. */
class TooComplex extends Error {}

/** The deepest nesting that is followed. */
export const MAX_DEPTH = 64;

/** A limit on work. References can make a small schema stand for a huge one, so work is tied to the size of the input. */
export class Budget {
  #steps: number;

  constructor(steps: number) {
    this.#steps = steps;
  }

  earn(steps: number): void {
    this.#steps += steps;
  }

  spend(steps: number): void {
    this.#steps -= steps;
    giveUpIf(this.#steps < 0);
  }
}

/** Ends the enclosing `unlessTooComplex`. */
export function giveUp(): never {
  throw new TooComplex();
}

export function giveUpIf(tooComplex: boolean): void {
  if (tooComplex) giveUp();
}

/** Gives the result of `work`, or `undefined` if it gave up. */
export function unlessTooComplex<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof TooComplex) return undefined;
    throw error;
  }
}
