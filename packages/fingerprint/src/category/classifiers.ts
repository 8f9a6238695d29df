import { describeErrors, maskErrors } from '../message/describe.js';
import { readArguments } from '../read/arguments.js';
import { readErrors } from '../read/errors.js';
import type { BuiltInClassifier, FailureCategory, FingerprintContext } from '../types.js';
import { CATEGORY_RULES, type CategoryRule } from './categories.js';

/** The first category with hard evidence anywhere in the failure, else the first whose wording fits. */
export function categorize(errorClass: string, message: string): FailureCategory {
  return matchingRules(errorClass, message)[0]?.name ?? 'internal';
}

function matchingRules(errorClass: string, message: string): CategoryRule[] {
  const text = `${errorClass} ${message}`;
  const evident = CATEGORY_RULES.filter((rule) => rule.evidence.test(text));
  const words = message.toLowerCase();
  return evident.length > 0
    ? evident
    : CATEGORY_RULES.filter((rule) => rule.wording.test(words) && !rule.unless?.test(words));
}

function matches(rule: CategoryRule, err: unknown, ctx?: FingerprintContext): boolean {
  const errors = maskErrors(readErrors(err), readArguments(ctx?.arguments));
  return matchingRules(errors.chain[0].errorClass, describeErrors(errors).message).includes(rule);
}

/**
 * The built-in classifiers, in the order they are tried. Each goes by hard evidence when the failure holds any,
 * and by wording otherwise. Pass one in `classifiers` to give it priority.
 */
export const DEFAULT_CLASSIFIERS: readonly BuiltInClassifier[] = Object.freeze(
  CATEGORY_RULES.map((rule) =>
    Object.freeze({
      name: rule.name,
      match: (err: unknown, ctx?: FingerprintContext) => rule.name === 'internal' || matches(rule, err, ctx),
    }),
  ),
);
