import { FairMap } from '../fair-map.js';
import type { StatePool } from '../store.js';
import { wholeMs } from './format.js';
import { GAP } from './scripts.js';
import type { Command } from './shard.js';
import type { Place, Shards } from './shards.js';

const MAX_GAPS = 10_000;
const MAX_UNANSWERED = 1000;

/** A state's key. */
export interface Target extends Place {
  readonly pool: StatePool<unknown>;
  readonly owner: string | undefined;
}

interface Gap {
  readonly target: Target;
  misses: number;
  marking: boolean;
}

export const gapCommand = ({ slot, key, pool }: Target): Command => ({
  slot,
  script: GAP,
  keys: [key],
  args: [wholeMs(pool.ttlMs)],
});

/** The keys on which this process has missed a step, until Redis has been told. */
export class Gaps {
  readonly #byKey = new FairMap<Gap>();
  readonly #shards: Shards;

  constructor(shards: Shards) {
    this.#shards = shards;
  }

  get size(): number {
    return this.#byKey.size;
  }

  targets(): Target[] {
    return this.#byKey.values().map(({ target }) => target);
  }

  note(target: Target): void {
    let gap = this.#byKey.get(target.key);
    if (!gap) this.#byKey.set(target.key, (gap = { target, misses: 0, marking: false }), target.owner);
    this.#byKey.trim(MAX_GAPS);
    gap.misses++;
    if (!gap.marking) void this.#mark(gap);
  }

  /** Tells whether a key has a gap, which the caller then has to apply. */
  take(key: string): boolean {
    const gap = this.#byKey.peek(key);
    this.#byKey.delete(key);
    return gap !== undefined;
  }

  /** A mark that is sent during an outage is among the first things that the returning server runs. */
  async #mark(gap: Gap): Promise<void> {
    const { target, misses } = gap;
    gap.marking = true;
    const ran = await this.#shards.of(target.slot).post(gapCommand(target), MAX_UNANSWERED);
    gap.marking = false;
    if (this.#byKey.peek(target.key) !== gap) return;
    if (gap.misses > misses) void this.#mark(gap);
    else if (ran) this.#byKey.delete(target.key);
  }
}
