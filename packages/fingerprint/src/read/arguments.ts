import { hasFields } from './errors.js';

type Members = Readonly<Record<string, unknown>>;

/** A string in a call's arguments, and the name of the member that holds it or its list. */
export interface Argument {
  readonly key: string;
  readonly text: string;
}

/** How many members and items are read in all. It also ends the walk of a cyclic value. */
const MAX_READS = 256;
/** One long list must leave some reads for what comes after it. */
const MAX_ITEMS = 100;

/** A bounded part of a call's arguments. Numbers are left out: they are masked anyway, unless they are a status or code. */
export class Arguments {
  /** Outermost first. */
  readonly strings: Argument[] = [];
  /** The objects and lists inside the value. The list grows while it is walked, which makes the walk breadth-first. */
  private inner: { readonly key: string; readonly members: Members }[] | undefined;
  private reads = 0;

  constructor(private readonly root: unknown) {
    try {
      if (hasFields(root)) this.readInside('', root);
      else this.read('', root);
      if (this.inner) for (const { key, members } of this.inner) this.readInside(key, members);
    } catch {
      // Arguments are only evidence, so a getter that throws must not cost the failure its fingerprint.
    }
  }

  /** Whether an argument, at any depth that was read, has this name. */
  hasKey(name: string): boolean {
    const has = (holder: unknown) => hasFields(holder) && Object.hasOwn(holder, name);
    return has(this.root) || (this.inner ?? []).some(({ members }) => has(members));
  }

  private readInside(outerKey: string, members: Members): void {
    if (this.reads >= MAX_READS || ArrayBuffer.isView(members)) return;
    if (Array.isArray(members)) {
      for (let i = 0; i < members.length && i < MAX_ITEMS && this.reads < MAX_READS; i++)
        this.read(outerKey, members[i]);
      return;
    }
    for (const key in members) {
      if (this.reads >= MAX_READS) return;
      this.read(key, members[key]);
    }
  }

  private read(key: string, value: unknown): void {
    this.reads++;
    if (typeof value === 'string') {
      const text = value.trim();
      if (text) this.strings.push({ key, text });
    } else if (hasFields(value)) (this.inner ??= []).push({ key, members: value });
  }
}

/** Reads a call's arguments; `undefined` if they hold no string. */
export function readArguments(value: unknown): Arguments | undefined {
  const args = value === undefined ? undefined : new Arguments(value);
  return args && args.strings.length > 0 ? args : undefined;
}
