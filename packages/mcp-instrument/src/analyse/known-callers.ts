import { detach, digest, recent, type Recent } from '@x/registry';
import { Caller } from '@x/trackers';
import { MAX_NAME_LENGTH } from '../text.js';
import type { Identity } from './caller.js';

const MAX_CALLERS = 256;

interface Known {
  readonly namespace: readonly unknown[];
  readonly parts: readonly unknown[];
  readonly caller: Caller;
}

function same(a: readonly unknown[], b: readonly unknown[]): boolean {
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return a.length === b.length;
}

const copyOf = (parts: readonly unknown[]) => parts.map((part) => (typeof part === 'string' ? detach(part) : part));

/** The recent callers of one instance. Keeping them saves working out their store keys again for each call. */
export class KnownCallers {
  /** Calls tend to come in runs from one caller, and most instances only ever have one. */
  #last: Known | undefined;
  #others: Recent<string, Known> | undefined;

  get(namespace: readonly unknown[], { parts: given, owner }: Identity): Caller {
    const last = this.#last;
    if (last && same(last.parts, given) && same(last.namespace, namespace)) return last.caller;
    if (last) (this.#others ??= recent(MAX_CALLERS)).set(String(last.parts[1]), last);

    const parts = given.map((part) => (part && part.length > MAX_NAME_LENGTH ? digest(part) : part));
    let known = this.#others?.get(String(parts[1]));
    if (!known || !same(known.parts, parts) || !same(known.namespace, namespace)) {
      const kept = { namespace: copyOf(namespace), parts: copyOf(parts) };
      known = { ...kept, caller: new Caller([...kept.namespace, ...kept.parts], owner && digest(owner)) };
    }
    return (this.#last = known).caller;
  }
}
