import { detach, digest, sha256 } from '@x/registry';
import { quickDigest } from './quick-digest.js';

const REMEMBERED_TOOLS = 64;
const HASH_SIGN = 35;
const ZERO = 48;

/** One caller within one namespace. It makes that caller's store keys, and remembers them while it is kept. */
export class Caller {
  readonly #identity: readonly unknown[];
  #salt: number | undefined;
  #ownKey: string | undefined;
  #keys: Map<string, string> | undefined;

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
    if (tool === undefined) return (this.#ownKey ??= digest(this.#identity, tool));
    let key = this.#keys?.get(tool);
    if (key === undefined) {
      key = digest(this.#identity, tool);
      this.#keys ??= new Map();
      if (this.#keys.size < REMEMBERED_TOOLS) this.#keys.set(detach(tool), key);
    }
    return key;
  }

  /**
   * Tells whether this caller's arguments are the same as before, in any key order, and is safe to store.
   * It is salted, and has only 12 bits, so countless values share each digest and it gives none of them away.
   */
  digest(value: unknown): string {
    const bits = quickDigest(value, this.#seed(), false) >>> 20;
    return String.fromCharCode(HASH_SIGN, ZERO + (bits >> 6), ZERO + (bits & 63));
  }

  /** The same for a result. One comparison can decide a loop, so it has 24 bits. */
  resultDigest(result: unknown, sampled: boolean): string {
    return (quickDigest(result, this.#seed(), sampled) >>> 8).toString(16);
  }

  #seed(): number {
    return (this.#salt ??= parseInt(sha256(digest('salt', this.#identity), 'hex').slice(0, 8), 16) | 0);
  }
}
