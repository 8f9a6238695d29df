import { Cache, copyOf } from './cache.js';
import { categorize } from './category/classifiers.js';
import { describeErrors } from './message/describe.js';
import { sha256 } from './platform/hash.js';
import type { ErrorFacts, ErrorTree } from './read/errors.js';

/** Where a failure happened, and the category that a custom classifier gave it, or empty. */
export interface Site {
  readonly origin: string;
  readonly toolName: string;
  readonly stackSignature: string;
  readonly customCategory: string;
}

/** What all the occurrences of a failure share. Its texts are copies, so it keeps no larger text in memory. */
export interface Identity {
  readonly fingerprint: string;
  readonly causeFingerprint: string;
  readonly category: string;
  readonly toolName: string;
  readonly message: string;
}

const DIGEST_LENGTH = 16;

const identities = new Cache<Identity>();

/** The identity of errors whose texts are masked. Only the first occurrence is folded, classified and hashed. */
export function identityOf(masked: ErrorTree, site: Site): Identity {
  const { chain, members } = masked;
  const { text, errorClass, code, status } = chain[0];
  const key = [text, errorClass, code, status, site.origin, site.toolName, site.stackSignature, site.customCategory];
  if (chain.length > 1 || members.length > 0) key.push(spell(chain.slice(1)), spell(members));
  // The stack's signature is a copy already, and comparing a text with itself is free.
  const toKeep = (part: string) => (part === site.stackSignature ? part : copyOf(part));
  return identities.get(key) ?? identities.set(key.map(toKeep), createIdentity(masked, site));
}

/** Only the text may hold a `|`, so its length is given too. */
function spell(errors: readonly ErrorFacts[]): string {
  let spelled = '';
  for (const { text, errorClass, code, status } of errors)
    spelled += `${errorClass}|${code}|${status}|${text.length}|${text}`;
  return spelled;
}

function createIdentity(masked: ErrorTree, { origin, toolName, stackSignature, customCategory }: Site): Identity {
  const { errorClass } = masked.chain[0];
  const { message, cause } = describeErrors(masked);
  const category = customCategory || categorize(errorClass, message);
  return {
    fingerprint: digest(`v1|${errorClass}|${category}|${origin}|${toolName}|${message}|${stackSignature}`),
    causeFingerprint: digest(`v1|${cause}`),
    category: copyOf(category),
    toolName: copyOf(toolName),
    message: copyOf(message),
  };
}

function digest(text: string): string {
  return sha256(text).slice(0, DIGEST_LENGTH);
}
