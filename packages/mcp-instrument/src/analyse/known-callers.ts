import { detach, digest, recent } from '@x/registry';
import { Caller } from '@x/trackers';
import { MAX_NAME_LENGTH } from '../text.js';
import type { Identity } from './caller.js';

const MAX_CALLERS = 256;

/** The recent callers of one instance. Keeping them saves working out their store keys again for each call. */
export class KnownCallers {
  readonly #byId = recent<string, { readonly parts: readonly unknown[]; readonly caller: Caller }>(MAX_CALLERS);

  get(namespace: readonly unknown[], { parts: given, owner }: Identity): Caller {
    const short = given.map((part) => (part && part.length > MAX_NAME_LENGTH ? digest(part) : part));
    const parts = [...namespace, ...short];
    const id = short[1] ?? '';
    const known = this.#byId.get(id);
    if (known?.parts.length === parts.length && parts.every((part, i) => part === known.parts[i])) return known.caller;
    const kept = parts.map((part) => (typeof part === 'string' ? detach(part) : part));
    const caller = new Caller(kept, owner && digest(owner));
    this.#byId.set(detach(id), { parts: kept, caller });
    return caller;
  }
}
