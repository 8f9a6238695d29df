import { check } from '@x/registry';
import type { JsonObject } from '../json.js';
import type { Found, Tracker } from '../tracker.js';
import { findCredentials, type CredentialType } from './shapes.js';

/** A result holds what looks like a credential. The finding gives its type, and nothing of its value. */
export interface SecretFinding {
  readonly kind: 'secret';
  readonly tool: string;
  readonly type: CredentialType;
}

const MAX_CHARS = 2_000_000;
const MAX_NODES = 500_000;
/** A shorter string has no room for any shape. */
const MIN_CHARS = 8;

/** Searches the strings of a result, except the base64 of images, audio and blobs. */
function credentialsIn({ content, structuredContent }: JsonObject): Set<CredentialType> {
  const types = new Set<CredentialType>();
  const items = (Array.isArray(content) ? content : []) as ({
    text?: unknown;
    uri?: unknown;
    resource?: JsonObject;
  } | null)[];
  const queue = [
    ...items.slice(0, MAX_NODES).flatMap((it) => [it?.text, it?.uri, it?.resource?.text]),
    structuredContent,
  ];
  let chars = 0;
  for (const value of queue) {
    if (typeof value === 'string') {
      if (value.length >= MIN_CHARS) findCredentials(value.slice(0, MAX_CHARS - chars), types);
      if ((chars += value.length) >= MAX_CHARS) break;
    } else if (typeof value === 'object' && value !== null && queue.length < MAX_NODES) {
      for (const item of Object.values(value).slice(0, MAX_NODES - queue.length)) queue.push(item);
    }
  }
  return types;
}

/** Finds credentials that a tool hands to an agent. It is off unless the host asks for it. */
export const secretTracker = {
  option: { name: 'secretDetection', check: check.flag } as const,
  configure: (on: boolean | undefined) => on === true || undefined,
  onCall: ({ tool, result }): Found<SecretFinding> =>
    result && [...credentialsIn(result)].map((type) => ({ kind: 'secret' as const, tool: tool.label, type })),
} satisfies Tracker<SecretFinding, boolean | undefined, true>;
