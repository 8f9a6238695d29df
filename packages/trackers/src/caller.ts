import { digest } from '@x/registry';

const REMEMBERED_TOOLS = 64;

/** One caller within one namespace. It makes that caller's store keys, and remembers them while it is kept. */
export class Caller {
  readonly #identity: readonly unknown[];
  #keys: Map<string | undefined, string> | undefined;

  constructor(...identity: readonly unknown[]) {
    this.#identity = identity;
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
}
