import { OTHER } from '@x/otel-attributes';
import { detach, recent } from '@x/registry';
import type { TargetKind } from '../record.js';
import { printable } from '../text.js';

/** How many distinct values of each kind may become labels in one process. */
const CAPS = {
  declared: 2000,
  tool: 64,
  prompt: 64,
  answered: 64,
  recurring: 64,
  method: 64,
  model: 64,
  code: 64,
  version: 16,
  host: 64,
};

/** A name that comes this often is unlikely to be a typing mistake or one of a scan. */
const RECURRING = 3;

type Kind = keyof typeof CAPS;

const WELL_FORMED = /^[\w.:/@-]{1,128}$/;

export const isWellFormed = (name: string): boolean => WELL_FORMED.test(name);

/** Decides which names may be labels and span names, so that nothing from outside can make series without end. */
export class Names {
  readonly #admitted = Object.fromEntries(Object.keys(CAPS).map((kind) => [kind, new Map()])) as Record<
    Kind,
    Map<string, string>
  >;
  readonly #refusals = recent<string, number>(10_000);

  /** The label of a tool or prompt that no listing has shown, if it was admitted before. */
  unlisted(kind: TargetKind, name: string): string {
    const admitted = this.#admitted;
    return admitted[kind].get(name) ?? admitted.answered.get(name) ?? admitted.recurring.get(name) ?? OTHER;
  }

  /** Admits such a name as its request ends. Made-up names can use up the first cap, so a name that looks real has others. */
  admitUnlisted(kind: TargetKind, name: string, succeeded: boolean): string {
    let label = this.unlisted(kind, name);
    if (label === OTHER) label = this.admit(kind, name);
    if (label === OTHER && succeeded) label = this.admit('answered', name);
    if (label !== OTHER || !isWellFormed(name)) return label;
    const times = (this.#refusals.get(name) ?? 0) + 1;
    this.#refusals.set(detach(name), times);
    return times >= RECURRING ? this.admit('recurring', name) : OTHER;
  }

  /** The label of a name, which is admitted if there is room. One that no server `declared` must be well-formed. */
  admit(kind: Kind, name: string): string {
    const labels = this.#admitted[kind];
    let label = labels.get(name);
    if (label !== undefined) return label;
    if (labels.size >= CAPS[kind] || (kind !== 'declared' && !isWellFormed(name))) return OTHER;
    labels.set(detach(name), (label = printable(name)));
    return label;
  }
}
