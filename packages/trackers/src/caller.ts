import { digest } from '@x/registry';
import { digestJson } from './json.js';

const REMEMBERED_TOOLS = 64;

/** One caller within one namespace. It makes that caller's store keys, and remembers them while it is kept. */
export class Caller {
  readonly #identity: readonly unknown[];
  #salt: string | undefined;
  #keys: Map<string | undefined, string> | undefined;

  /**
   * @param identity What sets this caller apart. Its layout is part of the keys in a store.
   * @param owner Who answers for it, such as the signed-in user behind a conversation id. Empty if nobody does.
   */
  constructor(
    identity: unknown,
    readonly owner = '',
  ) {
    this.#identity = [identity];
  }

  /** The key of this caller's use of one tool, or of all tools. */
  key(tool?: string): string {
    let key = this.#keys?.get(tool);
    if (key === undefined) {
      key = digest(this.#identity, tool);
      this.#keys ??= new Map();
      if (this.#keys.size < REMEMBERED_TOOLS) this.#keys.set(tool, key);
    }
    return key;
  }

  /**
   * Tells whether this caller's arguments or results are the same as before, in any key order, and is safe to store.
   * A store never holds the salt. Where that can be guessed, 12 bits are still too few to work back to a value.
   */
  digest(value: unknown): string {
    this.#salt ??= digest('salt', this.#identity);
    return `#${digestJson([this.#salt, value]).slice(0, 3)}`;
  }
}
