import { codeAt } from '../text.js';
import { literalsOf } from './literals.js';

interface Cue {
  readonly literal: string;
  /** The bit of the pattern that needs it. */
  readonly bit: number;
  readonly next: Cue | undefined;
}

const KEY_LENGTH = 3;
const SLOTS = 4096;

/**
 * Tells in one pass over a text which of up to eight patterns are worth trying, by the literal text that each needs.
 * A pattern with many alternatives is slow, since the engine tries all of them at every character.
 */
export class Sieve {
  /** By the first characters of their literal. */
  private readonly cues = new Map<number, Cue>();
  /** The bits of the cues in each slot. It is small, so that most characters touch no other memory. */
  private readonly bits = new Uint8Array(SLOTS);
  private always = 0;

  constructor(patterns: readonly RegExp[]) {
    patterns.forEach((pattern, index) => {
      for (const literal of new Set(literalsOf(pattern))) this.add(literal, 1 << index);
    });
  }

  /** Bit `n` is set if pattern `n` may match the text. */
  candidates(text: string): number {
    const { cues, bits } = this;
    let found = this.always;
    for (let at = 0, slot = 0, { length } = text; at < length; at++) {
      slot = extend(slot, codeAt(text, at));
      if (!((bits[slot] ?? 0) & ~found)) continue;
      for (let cue = cues.get(slot); cue; cue = cue.next)
        if (!(found & cue.bit) && standsAt(text, length, at + 1 - KEY_LENGTH, cue.literal)) found |= cue.bit;
    }
    return found;
  }

  private add(literal: string, bit: number): void {
    if (literal.length < KEY_LENGTH) {
      this.always |= bit;
      return;
    }
    let slot = 0;
    for (let i = 0; i < KEY_LENGTH; i++) slot = extend(slot, codeAt(literal, i));
    this.cues.set(slot, { literal, bit, next: this.cues.get(slot) });
    this.bits[slot] = (this.bits[slot] ?? 0) | bit;
  }
}

/** A hash of the last three characters: each step shifts a third of it out. */
function extend(slot: number, code: number): number {
  return ((slot << 4) ^ code) & (SLOTS - 1);
}

/** Compares from the end, where the literals of one slot differ. */
function standsAt(text: string, length: number, start: number, literal: string): boolean {
  let i = literal.length - 1;
  if (start < 0 || start + i >= length) return false;
  while (i >= 0 && codeAt(text, start + i) === codeAt(literal, i)) i--;
  return i < 0;
}
