import { hash } from 'node:crypto';
import { categorize } from './classifiers.js';
import { describeFailure, maskFailure } from './describe.js';
import type { Failure, Link } from './failure.js';
import { Memo } from './memo.js';
import type { FailureCategory, FingerprintInputs } from './types.js';

/** What follows from a failure once it is masked, and so is the same for all its occurrences. */
export interface Template {
  readonly message: string;
  readonly category: FailureCategory;
  readonly causeFingerprint: string;
  /** Its last few fingerprints: one for each tool and call site. */
  readonly recent: Record<'category' | 'origin' | 'toolName' | 'stackSignature' | 'fingerprint', string>[];
}

const DIGEST_LENGTH = 16;
const MAX_RECENT = 8;

const templates = new Memo<Template>();

/** Every occurrence is masked. Folding, classifying and hashing are done for the first. */
export function templateOf(failure: Failure): Template {
  const masked = maskFailure(failure);
  const key = masked.members.length > 0 ? `${keyOf(masked.chain)}|\n${keyOf(masked.members)}` : keyOf(masked.chain);
  return templates.get(key) ?? templates.set(key, createTemplate(masked));
}

/** The fingerprint of inputs whose class and message are those of the template. */
export function fingerprintOf({ recent }: Template, inputs: FingerprintInputs): string {
  const { errorClass, category, origin, toolName, normalizedMessage, stackSignature } = inputs;
  for (const known of recent) {
    const sameSite = known.toolName === toolName && known.stackSignature === stackSignature;
    if (sameSite && known.category === category && known.origin === origin) return known.fingerprint;
  }
  const fingerprint = digest(
    `v1|${errorClass}|${category}|${origin}|${toolName}|${normalizedMessage}|${stackSignature}`,
  );
  if (recent.unshift({ category, origin, toolName, stackSignature, fingerprint }) > MAX_RECENT) recent.pop();
  return fingerprint;
}

function createTemplate(masked: Failure): Template {
  const { message, cause } = describeFailure(masked);
  const category = categorize(masked.chain[0].errorClass, message);
  return { message, category, causeFingerprint: digest(`v1|${cause}`), recent: [] };
}

/** Only a link's text may hold a `|`, and no part holds a line break. */
function keyOf(links: readonly Link[]): string {
  let key = '';
  for (const { errorClass, code, status, text } of links) {
    if (key) key += '\n';
    key += code || status ? `${text}\n${errorClass}|${code}|${status}` : `${text}\n${errorClass}`;
  }
  return key;
}

function digest(text: string): string {
  return hash('sha256', text).slice(0, DIGEST_LENGTH);
}
