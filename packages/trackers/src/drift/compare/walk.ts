import type { Budget } from '../schema/budget.js';
import { MAX_PATHS } from './change.js';

/** A position in the walk over two schemas. */
export interface At {
  readonly path: string;
  /** False within an alternative whose values the union as a whole still takes. */
  readonly canBreak: boolean;
  /** The visit that this position is part of, and the position from which that began. */
  readonly within?: { readonly key: string; readonly from: At };
}

/** Orders the visits of a walk, nearest to the root first, so that a change is named by its shortest paths. */
export class Walk {
  readonly #queue: (() => void)[] = [];
  readonly #visits = new Map<string, number>();
  readonly #budget: Budget;

  constructor(budget: Budget) {
    this.#budget = budget;
  }

  /** A part that many paths share is visited for as many as a finding can name, and never within itself. */
  visit(part: string, from: At, work: (at: At) => void): void {
    const key = `${part} ${String(from.canBreak)}`;
    const visits = this.#visits.get(key) ?? 0;
    if (visits >= MAX_PATHS) return;
    for (let outer = from.within; outer; outer = outer.from.within) {
      this.#budget.spend(0.1);
      if (outer.key === key) return;
    }
    this.#visits.set(key, visits + 1);
    this.#queue.push(() => work({ ...from, within: { key, from } }));
  }

  /** Makes all visits, including those that they lead to. */
  finish(): void {
    for (const visit of this.#queue) visit();
  }
}
