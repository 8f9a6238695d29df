import { Cache } from './cache.js';
import { categorize } from './category/classifiers.js';
import { describeErrors } from './message/describe.js';
import { sha256 } from './platform/hash.js';
import type { ErrorFacts, ErrorTree } from './read/errors.js';
import { copyOf } from './text.js';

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

/** An identity with all that it follows from. It is found by the masked text of its root cause. */
interface Known extends Identity, Site, ErrorFacts {
  /** The errors around the root cause, and the members of an aggregate. */
  readonly wrappers: readonly ErrorFacts[];
  readonly members: readonly ErrorFacts[];
}

const DIGEST_LENGTH = 16;
const NONE: readonly ErrorFacts[] = [];

const identities = new Cache<Known>();

/** The identity of errors whose texts are masked. Only the first occurrence is folded, classified and hashed. */
export function identityOf(masked: ErrorTree, site: Site): Identity {
  const { chain, members } = masked;
  const depth = chain.length - 1;
  const root = chain[depth] ?? chain[0];
  const isSame = (known: Known) =>
    isSameSite(known, site) &&
    isSameKind(known, root) &&
    areSame(known.wrappers, chain, depth) &&
    areSame(known.members, members, members.length);
  const slot = identities.slotOf(root.text);
  const known = identities.get(slot, root.text, isSame);
  if (known) return known;
  const created = createIdentity(masked, root, site);
  return identities.set(slot, created.text, created);
}

function isSameSite(a: Site, b: Site): boolean {
  return (
    a.toolName === b.toolName &&
    a.stackSignature === b.stackSignature &&
    a.origin === b.origin &&
    a.customCategory === b.customCategory
  );
}

function isSameKind(a: ErrorFacts, b: ErrorFacts): boolean {
  return a.errorClass === b.errorClass && a.code === b.code && a.status === b.status;
}

/** Whether the kept errors are the first `count` of the others. */
function areSame(kept: readonly ErrorFacts[], others: readonly ErrorFacts[], count: number): boolean {
  if (kept.length !== count) return false;
  for (let i = 0; i < count; i++) {
    const a = kept[i];
    const b = others[i];
    if (!a || a.text !== b?.text || !isSameKind(a, b)) return false;
  }
  return true;
}

function createIdentity(masked: ErrorTree, root: ErrorFacts, site: Site): Known {
  const { chain, members } = masked;
  const { origin, stackSignature } = site;
  const { errorClass } = chain[0];
  const { message, cause } = describeErrors(masked);
  const text = copyOf(root.text);
  const toolName = copyOf(site.toolName);
  const customCategory = copyOf(site.customCategory);
  const category = customCategory || categorize(errorClass, message);
  return {
    fingerprint: digest(`v1|${errorClass}|${category}|${origin}|${toolName}|${message}|${stackSignature}`),
    causeFingerprint: digest(`v1|${cause}`),
    category,
    message: message === text ? text : copyOf(message),
    origin,
    toolName,
    // The signature and the class are copies already.
    stackSignature,
    errorClass: root.errorClass,
    customCategory,
    text,
    code: copyOf(root.code),
    status: copyOf(root.status),
    wrappers: chain.length > 1 ? chain.slice(0, -1).map(copyOfError) : NONE,
    members: members.length > 0 ? members.map(copyOfError) : NONE,
  };
}

function copyOfError({ errorClass, text, code, status }: ErrorFacts): ErrorFacts {
  return { errorClass, text: copyOf(text), code: copyOf(code), status: copyOf(status) };
}

function digest(text: string): string {
  return sha256(text).slice(0, DIGEST_LENGTH);
}
