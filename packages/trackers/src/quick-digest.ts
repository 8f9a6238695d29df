// Tells whether a JSON value is the same as another. Every tool call needs this, so it builds no text and sorts no keys.
import { sha256 } from '@x/registry';
import { MAX_DEPTH, MAX_NODES } from './json-digest.js';
import { asSent } from './json.js';

/** Past this length, native hashing is quicker than a loop, and a sample quicker still. */
const LONG_TEXT = 2048;
const SAMPLED_NODES = 300;
/** Mixed in first, so that values of different types differ. A string starts with its length, which is never negative. */
const [NUMBER, LITERAL, ARRAY, OBJECT] = [-1, -2, -3, -4];

function mix(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, 0x9e3779b1);
  return product ^ (product >>> 15);
}

/** Both ends of a long text, and 16 pieces from all along it. */
function sample(text: string): string {
  let pieces = text.slice(0, 256) + text.slice(-256);
  for (let n = 1; n <= 16; n++) {
    const at = Math.floor((text.length * n) / 17);
    pieces += text.slice(at, at + 32);
  }
  return pieces;
}

interface Walk {
  readonly sampled: boolean;
  /** How many more nodes may be read. */
  left: number;
}

function mixText(seed: number, given: string, { sampled }: Walk): number {
  const text = given.length <= LONG_TEXT ? given : sampled ? sample(given) : sha256(given, 'hex');
  let hash = mix(seed, given.length);
  for (let i = 0; i < text.length; i++) hash = mix(hash, text.charCodeAt(i));
  return hash;
}

const bits = new DataView(new ArrayBuffer(8));

function mixNumber(seed: number, value: number): number {
  // Adding zero turns -0, which JSON writes as 0, into 0.
  bits.setFloat64(0, value + 0);
  return mix(mix(mix(seed, NUMBER), bits.getInt32(0)), bits.getInt32(4));
}

function mixValue(seed: number, given: unknown, depth: number, walk: Walk): number {
  const value = asSent(given);
  if (typeof value === 'string') return mixText(seed, value, walk);
  if (typeof value === 'number') return mixNumber(seed, value);
  if (typeof value !== 'object' || value === null) return mixText(mix(seed, LITERAL), String(value), walk);
  if (depth > MAX_DEPTH) walk.left = 0;
  if (Array.isArray(value)) {
    let hash = mix(mix(seed, ARRAY), value.length);
    for (let i = 0; i < value.length && --walk.left > 0; i++) hash = mixValue(hash, value[i], depth + 1, walk);
    return hash;
  }
  // A sum is the same in any order of the keys.
  let sum = 0;
  for (const key in value) {
    if (--walk.left <= 0) break;
    const item = (value as Record<string, unknown>)[key];
    if (item !== undefined) sum = (sum + mix(mixValue(mixText(seed, key, walk), item, depth + 1, walk), OBJECT)) | 0;
  }
  return mix(mix(seed, OBJECT), sum);
}

/** 32 bits for a value. With `sampled`, only parts of a large value are read, so the time is bounded. */
export function quickDigest(root: unknown, seed: number, sampled: boolean): number {
  const walk = { sampled, left: sampled ? SAMPLED_NODES : MAX_NODES };
  const hash = mixValue(seed, root, 0, walk);
  // A value that could not be read to its end is not known to equal any other.
  const doubt = walk.left > 0 || sampled ? 0 : Math.random() * 2 ** 32;
  return mix(mix(hash, seed), doubt) >>> 0;
}
