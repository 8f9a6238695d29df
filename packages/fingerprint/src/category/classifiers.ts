import { describeErrors, maskErrors } from '../message/describe.js';
import { readArguments } from '../read/arguments.js';
import { readErrors } from '../read/errors.js';
import type { BuiltInClassifier, FailureCategory, FingerprintContext } from '../types.js';
import { anyOf, CATEGORY_RULES, type CategoryRule } from './categories.js';
import { Sieve } from './sieve.js';

const ALL = ~0;
/** The bit that the sieve of wordings has for all the hints together. */
const HINT_BIT = 1 << CATEGORY_RULES.length;

/** Built on first use, so that a program that never fails does not pay for them. */
let evidenceSieve: Sieve | undefined;
let wordingSieve: Sieve | undefined;

/** The first category with hard evidence anywhere in the failure, else the first whose wording or hint fits. */
export function categorize(errorClass: string, message: string): FailureCategory {
  return (byEvidence(errorClass, message) ?? byWording(message))?.name ?? 'internal';
}

/** The first rule with evidence, among those whose bits are given. */
function byEvidence(errorClass: string, message: string, among = ALL): CategoryRule | undefined {
  const text = `${errorClass} ${message}`;
  evidenceSieve ??= new Sieve(CATEGORY_RULES.map((rule) => rule.evidence));
  const bits = evidenceSieve.candidates(text) & among;
  return bits === 0 ? undefined : CATEGORY_RULES.find((rule, index) => bits & (1 << index) && rule.evidence.test(text));
}

function byWording(message: string, among = ALL): CategoryRule | undefined {
  const words = message.toLowerCase();
  wordingSieve ??= new Sieve([
    ...CATEGORY_RULES.map((rule) => rule.wording),
    anyOf(...CATEGORY_RULES.flatMap((rule) => rule.hint ?? [])),
  ]);
  const candidates = wordingSieve.candidates(words);
  const bits = candidates & among;
  const found = CATEGORY_RULES.find(
    (rule, index) => bits & (1 << index) && rule.wording.test(words) && !rule.unless?.test(words),
  );
  if (found?.name !== 'internal' || !(candidates & HINT_BIT)) return found;
  return CATEGORY_RULES.find((rule) => rule.hint?.test(words)) ?? found;
}

function matches(index: number, err: unknown, ctx?: FingerprintContext): boolean {
  const errors = maskErrors(readErrors(err), readArguments(ctx?.arguments));
  const { errorClass } = errors.chain[0];
  const { message } = describeErrors(errors);
  const bit = 1 << index;
  if (byEvidence(errorClass, message)) return byEvidence(errorClass, message, bit) !== undefined;
  return (byWording(message, bit) ?? byWording(message)) === CATEGORY_RULES[index];
}

/**
 * The built-in classifiers, in the order they are tried. Each goes by hard evidence when the failure holds any,
 * and by wording otherwise. Pass one in `classifiers` to give it priority.
 */
export const DEFAULT_CLASSIFIERS: readonly BuiltInClassifier[] = Object.freeze(
  CATEGORY_RULES.map((rule, index) =>
    Object.freeze({
      name: rule.name,
      match: (err: unknown, ctx?: FingerprintContext) => rule.name === 'internal' || matches(index, err, ctx),
    }),
  ),
);
