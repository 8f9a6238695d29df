import { RULES, type Rule } from './categories.js';
import { describeFailure, maskFailure } from './describe.js';
import { readFailure } from './failure.js';
import type { Classifier, FailureCategory } from './types.js';

/** The first category with hard evidence anywhere in the failure, else the first whose wording fits. */
export function categorize(errorClass: string, message: string): FailureCategory {
  return matchingRules(errorClass, message)[0]?.name ?? 'internal';
}

function matchingRules(errorClass: string, message: string): Rule[] {
  const text = `${errorClass} ${message}`;
  const evident = RULES.filter((rule) => rule.evidence.test(text));
  const words = message.toLowerCase();
  return evident.length > 0 ? evident : RULES.filter((rule) => rule.wording.test(words));
}

function matches(rule: Rule, err: unknown): boolean {
  const failure = maskFailure(readFailure(err));
  return matchingRules(failure.chain[0].errorClass, describeFailure(failure).message).includes(rule);
}

/**
 * The built-in classifiers, in the order they are tried. Each goes by hard evidence when the failure holds any,
 * and by wording otherwise. Pass one in `classifiers` to give it priority.
 */
export const DEFAULT_CLASSIFIERS: readonly Classifier[] = Object.freeze(
  RULES.map((rule) =>
    Object.freeze({ name: rule.name, match: (err: unknown) => rule.name === 'internal' || matches(rule, err) }),
  ),
);
