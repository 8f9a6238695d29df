import { digest } from '@x/registry';
import { Caller, MAX_NAME_LENGTH } from '@x/trackers';
import type { Identity } from './caller.js';

const MAX_CALLERS = 256;

/** The recent callers of one instance. A caller comes back, and its store keys are then not worked out again. */
export class KnownCallers {
  readonly #byId = new Map<unknown, { readonly parts: readonly unknown[]; readonly caller: Caller }>();

  get(namespace: readonly unknown[], identity: Identity): Caller {
    // A caller may be kept for long, and must not keep a megabyte of id with it.
    const short = identity.map((part) => (part && part.length > MAX_NAME_LENGTH ? digest(part) : part));
    const parts = [...namespace, ...short];
    const known = this.#byId.get(short[1]);
    if (known?.parts.length === parts.length && parts.every((part, i) => part === known.parts[i])) return known.caller;
    if (this.#byId.size >= MAX_CALLERS) this.#byId.clear();
    const caller = new Caller(parts);
    this.#byId.set(short[1], { parts, caller });
    return caller;
  }
}
