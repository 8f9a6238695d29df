import { codeAt } from '../../text.js';
import { Role } from './roles.js';
import { WORDS } from './words.js';

/** The hash of no characters. */
export const EMPTY_HASH = 0x1505;

/** Adds a character, whatever its case, to a word's hash. Words are found by hash so that none has to be copied. */
export function extendHash(hash: number, charCode: number): number {
  return Math.imul(hash ^ (charCode | 0x20), 0x01000193) & 0x3fffffff;
}

/** These roles do not imply `Prose`: `test`, `jan` and `min` are as likely to be somebody's name as a word. */
const ALSO_NAMES = Role.Counted | Role.Date | Role.Unit | Role.Modifier;
const SLOTS = 8192;
/** An open-addressed table of hash and roles pairs, filled on first use. A `Map` is several times slower. */
let table: Int32Array | undefined;

/** The roles of the word with this hash; 0 for a word that is not listed. */
export function rolesOf(hash: number): number {
  table ??= indexWords();
  return table[slotOf(table, hash) + 1] ?? 0;
}

export function rolesOfWord(word: string): number {
  return rolesOf(hashOf(word));
}

function hashOf(word: string): number {
  let hash = EMPTY_HASH;
  for (let i = 0, { length } = word; i < length; i++) hash = extendHash(hash, codeAt(word, i));
  return hash;
}

function slotOf(index: Int32Array, hash: number): number {
  let slot = (hash >> 8) & (SLOTS - 2);
  while (index[slot + 1] !== 0 && index[slot] !== hash) slot = (slot + 2) & (SLOTS - 2);
  return slot;
}

function indexWords(): Int32Array {
  const index = new Int32Array(SLOTS);
  for (const [name, role] of Object.entries(Role)) {
    const words = WORDS[name as keyof typeof Role].split(/\s+/);
    for (const word of role === Role.Counted ? words.concat(words.map(pluralOf)) : words) {
      const hash = hashOf(word);
      const slot = slotOf(index, hash);
      index[slot] = hash;
      index[slot + 1] = (index[slot + 1] ?? 0) | role | (role & ALSO_NAMES ? 0 : Role.Prose);
    }
  }
  return index;
}

const IRREGULAR_PLURALS = new Map(Object.entries({ child: 'children', person: 'people' }));

/** The plural of a counted word, given in either number. */
export function pluralOf(word: string): string {
  if (word.endsWith('s')) return word.endsWith('ss') ? `${word}es` : word;
  if (/(?:[cs]h|x)$/.test(word)) return `${word}es`;
  return IRREGULAR_PLURALS.get(word) ?? (/[^aeiou]y$/.test(word) ? `${word.slice(0, -1)}ies` : `${word}s`);
}
