// Digests of JSON values that ignore the order of keys. One walk serves both kinds.
import { sha256 } from '@x/registry';

/** Takes a value's canonical spelling, a piece at a time. */
interface Spelling {
  /** `text` is a string of the value, or one of its keys. */
  string(mark: string, text: string): void;
  /** Anything else: punctuation, a length, a number or a literal. */
  plain(text: string): void;
}

const MAX_DEPTH = 64;
const MAX_NODES = 20_000;

/** Spells a value out, and gives how many more nodes may be read. What lies past that, or past 64 levels, is left out. */
function spell(value: unknown, to: Spelling, depth: number, budget: number): number {
  let left = budget;
  if (typeof value === 'string') to.string('"', value);
  else if (typeof value !== 'object' || value === null) to.plain(String(value));
  else if (depth > MAX_DEPTH) to.plain('…');
  else if (Array.isArray(value)) {
    to.plain(`[${value.length}:`);
    for (let i = 0; i < value.length && --left > 0; i++) {
      left = spell(value[i], to, depth + 1, left);
      to.plain(',');
    }
    to.plain(']');
  } else {
    to.plain('{');
    for (const key of sortedKeys(value)) {
      if (--left <= 0) break;
      const item = (value as Record<string, unknown>)[key];
      if (item === undefined) continue;
      to.string('', key);
      left = spell(item, to, depth + 1, left);
      to.plain(',');
    }
    to.plain('}');
  }
  return left;
}

/** `sort` allocates a work area, which costs more than the rest of a small digest. So a few keys are sorted in place. */
function sortedKeys(value: object): string[] {
  const keys = Object.keys(value);
  if (keys.length > 8) return keys.sort();
  for (let i = 1; i < keys.length; i++) {
    const key = keys[i] as string;
    let at = i;
    for (; at > 0 && (keys[at - 1] as string) > key; at--) keys[at] = keys[at - 1] as string;
    keys[at] = key;
  }
  return keys;
}

class Text implements Spelling {
  text = '';

  string(mark: string, text: string): void {
    this.text += `${mark}${text.length}:${text}`;
  }

  plain(text: string): void {
    this.text += text;
  }
}

/** 16 hex digits of the SHA-256 of a value. Users' stores hold these, so they must not change. */
export function digestJson(root: unknown): string {
  const spelling = new Text();
  spell(root, spelling, 0, MAX_NODES);
  return sha256(spelling.text, 'hex').slice(0, 16);
}

/** Past this length, native hashing is quicker than a loop, and a sample quicker still. */
const LONG_TEXT = 2048;
const SAMPLED_NODES = 300;

/** Both ends of a long text, and 16 pieces from all along it. */
function sample(text: string): string {
  let pieces = text.slice(0, 256) + text.slice(-256);
  for (let n = 1; n <= 16; n++) {
    const at = Math.floor((text.length * n) / 17);
    pieces += text.slice(at, at + 32);
  }
  return pieces;
}

class Mixer implements Spelling {
  constructor(
    public hash: number,
    private readonly sampled: boolean,
  ) {}

  string(mark: string, text: string): void {
    this.#mix(mark.length);
    this.#mix(text.length);
    this.plain(text.length <= LONG_TEXT ? text : this.sampled ? sample(text) : sha256(text, 'hex'));
  }

  plain(text: string): void {
    for (let i = 0; i < text.length; i++) this.#mix(text.charCodeAt(i));
  }

  #mix(value: number): void {
    const product = Math.imul(this.hash ^ value, 0x9e3779b1);
    this.hash = product ^ (product >>> 15);
  }
}

/**
 * 32 bits that tell whether a value is the same as another. Every tool call needs one, and SHA-256 would be a tenth of
 * its cost. With `sampled`, only parts of a large value are read, so the time is bounded.
 */
export function quickDigest(root: unknown, seed: number, sampled: boolean): number {
  const mixer = new Mixer(seed, sampled);
  spell(root, mixer, 0, sampled ? SAMPLED_NODES : MAX_NODES);
  mixer.plain('..');
  return mixer.hash >>> 0;
}
