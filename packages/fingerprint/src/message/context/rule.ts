import { MASK } from '../tokens/token.js';
import type { Cursor } from './cursor.js';

/** The verdict that leaves a token as it is. */
export const KEEP = '';

/** Decides a token by what stands around it. In a table of rules, the first that gives a verdict wins. */
export interface ContextRule {
  readonly name: string;
  /** A message in which this rule decides the token between ‹ and ›, and what that token becomes. */
  readonly example: readonly [message: string, verdict: string];
  /** A similar message whose marked token comes out the other way: kept if the example's is changed, or the reverse. */
  readonly counterExample: string;
  /** The rule can apply only to a word with one of these `Clue` bits. They save time, and decide nothing. */
  readonly clues?: number;
  /** `MASK`, `KEEP` or another spelling of the token; `undefined` passes it on to the next rule. */
  judge(at: Cursor): string | undefined;
}

export function maskIf(isValue: boolean): string {
  return isValue ? MASK : KEEP;
}
