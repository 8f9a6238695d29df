import { OTHER } from '@x/otel-attributes';
import { printable } from '../text.js';

/** How many distinct values of each kind may become labels in one process. */
const CAPS = { declared: 2000, tool: 64, prompt: 64, method: 64, model: 64, code: 64, version: 16, host: 64 };

type Kind = keyof typeof CAPS;

const WELL_FORMED = /^[\w.:/@-]{1,128}$/;

export const isWellFormed = (name: string): boolean => WELL_FORMED.test(name);

/** Decides which names may be labels and span names, so that nothing from outside can make series without end. */
export class Names {
  readonly #admitted = new Map<Kind, Map<string, string>>();

  /** The label of a name that was admitted before. */
  known(kind: Kind, name: string): string {
    return this.#admitted.get(kind)?.get(name) ?? OTHER;
  }

  /** The label of a name, which is admitted if there is room. One that no server `declared` must be well-formed. */
  admit(kind: Kind, name: string): string {
    let labels = this.#admitted.get(kind);
    if (!labels) this.#admitted.set(kind, (labels = new Map<string, string>()));
    let label = labels.get(name);
    if (label !== undefined) return label;
    if (labels.size >= CAPS[kind] || (kind !== 'declared' && !isWellFormed(name))) return OTHER;
    labels.set(name, (label = printable(name)));
    return label;
  }
}
