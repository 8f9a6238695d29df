// The only way for content to reach a record: each function here depends on `capture` or `errorRecording`.
import type { Fingerprint } from '@x/fingerprint';
import { guard } from '../diagnostics.js';
import { isObject } from '../json.js';
import type { InstrumentOptions } from '../options.js';
import type { ExceptionFacts } from '../record.js';
import type { Ending, WireRequest } from '../tap/wire/exchange.js';

type Capture = InstrumentOptions['capture'];

const CAPTURING = 'Capturing content';
const MAX_BYTES = 8192;
const encoder = new TextEncoder();
const decoder = new TextDecoder();
const scratch = new Uint8Array(MAX_BYTES);

/** Cuts at a whole character. */
const cut = (text: string) => decoder.decode(scratch.subarray(0, encoder.encodeInto(text, scratch).written));

/** The start of a value's JSON. It stops at the limit, so a huge or cyclic value costs no more than a large one. */
function jsonHead(root: unknown): string {
  let text = '';
  function write(given: unknown, depth: number): void {
    const value = isObject(given) && typeof given.toJSON === 'function' ? (given as unknown as Date).toJSON() : given;
    if (typeof value !== 'object' || value === null || depth > 100) {
      const plain =
        typeof value === 'string' ? value.slice(0, MAX_BYTES) : typeof value === 'bigint' ? String(value) : value;
      text += typeof plain === 'object' || plain === undefined ? 'null' : JSON.stringify(plain);
      return;
    }
    const isList = Array.isArray(value);
    let separator = '';
    text += isList ? '[' : '{';
    for (const key of isList ? value.keys() : Object.keys(value)) {
      const item = (value as Record<string, unknown>)[key];
      if (text.length >= MAX_BYTES) return;
      if (!isList && item === undefined) continue;
      text += isList ? separator : `${separator}${JSON.stringify(String(key).slice(0, MAX_BYTES))}:`;
      write(item, depth + 1);
      separator = ',';
    }
    text += isList ? ']' : '}';
  }
  write(root, 0);
  return cut(text);
}

export function argumentsContent({ targetKind, params }: WireRequest, capture: Capture): string | undefined {
  if (!capture?.arguments || targetKind !== 'tool' || params.arguments === undefined) return undefined;
  return guard(CAPTURING, () => jsonHead(params.arguments));
}

export function resourceUriContent({ method, params: { uri } }: WireRequest, capture: Capture): string | undefined {
  return capture?.resourceUris && method.startsWith('resources/') && typeof uri === 'string' ? cut(uri) : undefined;
}

/** By the conventions, only a successful call has a result. */
export function resultContent(request: WireRequest, { outcome, result }: Ending, capture: Capture): string | undefined {
  if (!capture?.results || request.targetKind !== 'tool' || outcome !== 'success' || !result) return undefined;
  return guard(CAPTURING, () => jsonHead({ content: result.content, structuredContent: result.structuredContent }));
}

/** As much of a failure as `errorRecording` allows. */
export function exceptionOf(
  value: unknown,
  { inputs: { errorClass: type, normalizedMessage } }: Fingerprint,
  recording: NonNullable<InstrumentOptions['errorRecording']>,
): ExceptionFacts {
  if (recording === 'type') return { type };
  if (recording === 'normalized') return { type, message: normalizedMessage };
  const stack = isObject(value) && typeof value.stack === 'string' ? cut(value.stack) : undefined;
  return { type, message: cut(rawMessage(value)), stack };
}

function rawMessage(value: unknown): string {
  if (typeof value === 'string') return value;
  if (isObject(value) && typeof value.message === 'string') return value.message;
  if (!isObject(value) || !Array.isArray(value.content)) return jsonHead(value);
  const texts = (value.content as unknown[]).map((item) => (isObject(item) ? item.text : undefined));
  return texts
    .filter((text) => typeof text === 'string')
    .slice(0, 100)
    .map(cut)
    .join('\n');
}
