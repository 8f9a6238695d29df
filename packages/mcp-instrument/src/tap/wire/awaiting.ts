interface Identified {
  readonly id: unknown;
}

const NONE: readonly never[] = [];

/** The requests of one connection, in one direction, that wait for a reply. A peer may use one id twice at once. */
export class Awaiting<Item extends Identified> {
  /** Usually one request waits at a time. It stays out of the map, since filling and emptying that is slow. */
  #sole: Item | undefined;
  #byId: Map<unknown, Item[]> | undefined;

  add(item: Item): void {
    if (!this.#sole && !this.#byId?.size) {
      this.#sole = item;
      return;
    }
    this.#byId ??= new Map();
    for (const each of this.#sole ? [this.#sole, item] : [item]) {
      if (this.#byId.get(each.id)?.push(each) === undefined) this.#byId.set(each.id, [each]);
    }
    this.#sole = undefined;
  }

  /** Does nothing for an item that has been removed already. */
  remove(item: Item): void {
    if (this.#sole === item) this.#sole = undefined;
    const sameId = this.#byId?.get(item.id);
    const at = sameId?.indexOf(item) ?? -1;
    if (at >= 0) sameId?.splice(at, 1);
    if (sameId?.length === 0) this.#byId?.delete(item.id);
  }

  /** Oldest first. */
  withId(id: unknown): readonly Item[] {
    if (this.#sole) return this.#sole.id === id ? [this.#sole] : NONE;
    return this.#byId?.get(id) ?? NONE;
  }

  all(): readonly Item[] {
    return this.#sole ? [this.#sole] : this.#byId ? [...this.#byId.values()].flat() : NONE;
  }
}
