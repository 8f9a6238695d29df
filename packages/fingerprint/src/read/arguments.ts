import { hasFields } from './errors.js';

/** A string in a call's arguments, and the name of the member that holds it or its list. */
export interface Argument {
  readonly key: string;
  readonly text: string;
}

/** The strings and member names of a call's arguments, outermost first. */
export interface Arguments {
  readonly strings: readonly Argument[];
  readonly keys: readonly string[];
}

export const NO_ARGUMENTS: Arguments = { strings: [], keys: [] };

/** How many members and items are read in all. It also ends the walk of a cyclic value. */
const MAX_READS = 256;
/** One long list must leave some reads for what comes after it. */
const MAX_ITEMS = 100;

/** Reads a bounded part of any value. Numbers are left out: they are masked anyway, unless they are a status or code. */
export function readArguments(value: unknown): Arguments {
  if (value === undefined) return NO_ARGUMENTS;
  const strings: Argument[] = [];
  const keys: string[] = [];
  const pending: [key: string, holder: Readonly<Record<string, unknown>>][] = [];
  let reads = 0;

  const read = (key: string, member: unknown): void => {
    reads++;
    if (typeof member === 'string') {
      const text = member.trim();
      if (text) strings.push({ key, text });
    } else if (hasFields(member) && !ArrayBuffer.isView(member)) pending.push([key, member]);
  };

  try {
    read('', value);
    for (const [outerKey, holder] of pending) {
      if (reads >= MAX_READS) break;
      if (Array.isArray(holder)) {
        for (let i = 0; i < holder.length && i < MAX_ITEMS && reads < MAX_READS; i++) read(outerKey, holder[i]);
        continue;
      }
      for (const key in holder) {
        if (reads >= MAX_READS) break;
        keys.push(key);
        read(key, holder[key]);
      }
    }
  } catch {
    // Arguments are only evidence, so a getter that throws must not cost the failure its fingerprint.
  }
  return { strings, keys };
}
