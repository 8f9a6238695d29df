// The only way for content to reach telemetry: each line here depends on `capture` or `errorRecording`.
import type { Attributes } from '@opentelemetry/api';
import { computeFingerprint } from '@x/fingerprint';
import { ATTRIBUTE_KEYS as A } from '@x/otel-attributes';
import { isObject } from '@x/trackers';
import type { Analysis } from '../analyse/analysis.js';
import type { InstrumentOptions } from '../options.js';
import type { Ending, Request } from '../tap/record.js';

type Capture = NonNullable<InstrumentOptions['capture']>;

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

/** Read as the request starts, before a handler can change it. */
export function requestContent({ targetKind, method, params }: Request, capture: Capture): Attributes {
  const attributes: Attributes = {};
  if (capture.arguments && targetKind === 'tool' && params.arguments !== undefined) {
    attributes[A.TOOL_ARGUMENTS] = jsonHead(params.arguments);
  }
  if (capture.resourceUris && method.startsWith('resources/') && typeof params.uri === 'string') {
    attributes[A.RESOURCE_URI] = cut(params.uri);
  }
  return attributes;
}

/** By the conventions, only a successful call has a result. */
export function resultContent({ targetKind }: Request, { outcome, result }: Ending, capture: Capture): Attributes {
  if (!capture.results || targetKind !== 'tool' || outcome !== 'success' || !result) return {};
  return { [A.TOOL_RESULT]: jsonHead({ content: result.content, structuredContent: result.structuredContent }) };
}

/** A failure as an exception: by default its type alone, and nothing where nothing was thrown on this side. */
export function exceptionOf(
  { failure, fingerprint }: Analysis,
  { errorType }: Ending,
  recording: InstrumentOptions['errorRecording'] = 'type',
): Attributes | undefined {
  if (!failure || (recording === 'type' && (failure.kind.origin === 'tool_error' || !errorType))) return undefined;
  const { value } = failure;
  const { errorClass, normalizedMessage } = (fingerprint ?? computeFingerprint(value)).inputs;
  if (recording === 'type') return { [A.EXCEPTION_TYPE]: errorClass };
  if (recording === 'normalized') return { [A.EXCEPTION_TYPE]: errorClass, [A.EXCEPTION_MESSAGE]: normalizedMessage };
  const attributes: Attributes = { [A.EXCEPTION_TYPE]: errorClass, [A.EXCEPTION_MESSAGE]: cut(rawMessage(value)) };
  if (isObject(value) && typeof value.stack === 'string') attributes[A.EXCEPTION_STACKTRACE] = cut(value.stack);
  return attributes;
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
