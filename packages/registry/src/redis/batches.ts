const MAX_WAITING = 1000;

interface Batch<Item, Answer> {
  readonly items: Item[];
  readonly answers: Promise<readonly Answer[]>;
}

/**
 * Work on one key goes out one batch at a time, and whatever arrives meanwhile joins the next.
 * So a process never races itself, and a hot key costs one command for each round trip.
 */
export class Batches<Item, Answer> {
  #waiting = 0;
  #overflowed = false;
  readonly #open = new Map<string, Batch<Item, Answer>>();
  readonly #last = new Map<string, Promise<unknown>>();

  /** Whether work was turned away since the queue was last empty. */
  get overflowed(): boolean {
    return this.#overflowed;
  }

  /** Gives the item's answer, or `undefined` if too many batches are waiting. `send` answers a batch in order. */
  join(
    key: string,
    item: Item,
    send: (items: readonly Item[]) => Promise<readonly Answer[]>,
  ): Promise<Answer> | undefined {
    const batch = this.#open.get(key) ?? this.#start(key, send);
    if (!batch) return undefined;
    const index = batch.items.push(item) - 1;
    return batch.answers.then((answers) => answers[index] as Answer);
  }

  #start(key: string, send: (items: readonly Item[]) => Promise<readonly Answer[]>): Batch<Item, Answer> | undefined {
    if (this.#waiting >= MAX_WAITING) {
      this.#overflowed = true;
      return undefined;
    }
    const items: Item[] = [];
    const go = () => {
      this.#open.delete(key);
      return send(items);
    };
    const answers = (this.#last.get(key) ?? Promise.resolve()).then(go, go);
    const leave = () => {
      if (--this.#waiting === 0) this.#overflowed = false;
      if (this.#last.get(key) === answers) this.#last.delete(key);
    };
    answers.then(leave, leave);
    this.#waiting++;
    this.#last.set(key, answers);
    const batch = { items, answers };
    this.#open.set(key, batch);
    return batch;
  }
}
