// The only way for content to reach a record: each function here depends on `capture` or `errorRecording`.
import type { Fingerprint } from '@x/fingerprint';
import { asSent, BLANKED, blankCredentials, namesCredential } from '@x/trackers';
import { askHost, guard } from '../diagnostics.js';
import { isObject } from '../json.js';
import type { InstrumentOptions } from '../options.js';
import type { ExceptionFacts } from '../record.js';
import type { Ending, WireRequest } from '../tap/wire/exchange.js';

const CAPTURING = 'Capturing content';
const MAX_BYTES = 8192;
/** More is read than is kept, so that the cut never leaves half a credential unrecognised. */
const READ_CHARS = MAX_BYTES + 1024;
const encoder = new TextEncoder();
const decoder = new TextDecoder();
const scratch = new Uint8Array(MAX_BYTES);

/** Cuts at a whole character. */
const cut = (text: string) => decoder.decode(scratch.subarray(0, encoder.encodeInto(text, scratch).written));

/** The start of a value's JSON. It stops at the limit, so a huge or cyclic value costs no more than a large one. */
function jsonHead(root: unknown): string {
  let text = '';
  function write(given: unknown, depth: number): void {
    const value = asSent(given);
    if (typeof value !== 'object' || value === null || depth > 100) {
      const plain =
        typeof value === 'string' ? value.slice(0, READ_CHARS) : typeof value === 'bigint' ? String(value) : value;
      text += typeof plain === 'object' || plain === undefined ? 'null' : JSON.stringify(plain);
      return;
    }
    const isList = Array.isArray(value);
    let separator = '';
    text += isList ? '[' : '{';
    for (const key of isList ? value.keys() : Object.keys(value)) {
      const item = (value as Record<string, unknown>)[key];
      if (text.length >= READ_CHARS) return;
      if (!isList && item === undefined) continue;
      text += isList ? separator : `${separator}${JSON.stringify(String(key).slice(0, MAX_BYTES))}:`;
      write(typeof key === 'string' && namesCredential(key, item) ? BLANKED : item, depth + 1);
      separator = ',';
    }
    text += isList ? ']' : '}';
  }
  write(root, 0);
  return text;
}

/** Makes text fit to keep: credentials are blanked, then the host's `redact` runs, and what is left is cut. */
export function keepable(text: string, { redact }: InstrumentOptions): string | undefined {
  const blanked = blankCredentials(text.slice(0, READ_CHARS));
  const redacted = redact ? askHost('options.redact', () => redact(blanked)) : blanked;
  return typeof redacted === 'string' ? cut(redacted) : undefined;
}

export function argumentsContent({ targetKind, params }: WireRequest, options: InstrumentOptions): string | undefined {
  if (!options.capture?.arguments || targetKind !== 'tool' || params.arguments === undefined) return undefined;
  return guard(CAPTURING, () => keepable(jsonHead(params.arguments), options));
}

export function resourceUriContent(
  { method, params: { uri } }: WireRequest,
  options: InstrumentOptions,
): string | undefined {
  const wanted = options.capture?.resourceUris && method.startsWith('resources/');
  return wanted && typeof uri === 'string' ? keepable(uri, options) : undefined;
}

/** By the conventions, only a successful call has a result. */
export function resultContent(
  request: WireRequest,
  { outcome, result }: Ending,
  options: InstrumentOptions,
): string | undefined {
  if (!options.capture?.results || request.targetKind !== 'tool' || outcome !== 'success' || !result) return undefined;
  const { content, structuredContent } = result;
  return guard(CAPTURING, () => keepable(jsonHead({ content, structuredContent }), options));
}

/** As much of a failure as `errorRecording` allows. */
export function exceptionOf(
  value: unknown,
  { inputs: { errorClass: type, normalizedMessage } }: Fingerprint,
  options: InstrumentOptions,
): ExceptionFacts {
  if (options.errorRecording === 'normalized') return { type, message: keepable(normalizedMessage, options) };
  if (options.errorRecording !== 'full') return { type };
  const stack = isObject(value) && typeof value.stack === 'string' ? keepable(value.stack, options) : undefined;
  return { type, message: keepable(rawMessage(value), options), stack };
}

function rawMessage(value: unknown): string {
  if (typeof value === 'string') return value;
  if (isObject(value) && typeof value.message === 'string') return value.message;
  if (!isObject(value) || !Array.isArray(value.content)) return jsonHead(value);
  const texts = (value.content as unknown[]).map((item) => (isObject(item) ? item.text : undefined));
  return texts
    .filter((text) => typeof text === 'string')
    .slice(0, 100)
    .map((text) => text.slice(0, READ_CHARS))
    .join('\n');
}
