// Guesses from the top level of a JSON object whether it reports an error. Its keys may be in any letter case.
import { isObject, type JsonObject } from '../json.js';
import { parseHead, type Members } from './json-head.js';

/** A body with none of these keys is no error, which spares most successes any further reading. */
const TELLING_KEYS = 'error errors error_message errormessage success ok iserror status statuscode status_code code';
const TELLING_KEY_IN_TEXT = new RegExp(`["'](?:${TELLING_KEYS.replaceAll(' ', '|')})["']\\s*:`, 'i');
const TELLING = new Set(TELLING_KEYS.split(' '));
/** Frameworks wrap what a tool returns in an object with this one key. */
const ENVELOPE = 'result';
const NESTED_KEYS = [ENVELOPE, 'error'];
const SUBJECT_KEYS = ['url', 'link', 'file', 'path', 'name'];
/** An object with more keys is a table of data. */
const MAX_KEYS = 100;

/** What an API that always sends an `error` member puts there when all is well. */
const NO_ERROR = /^(?:|0|none|null|false|ok|success|no[ _]?errors?\.?)$/i;
/** All the keys that an error with a code and a message has, as in Postgres's `{code, message, details, hint}`. */
const ERROR_KEY = /^(?:code|message|msg|details?|hint|type|status|request_?id)$/;
const COMPLAINT =
  /\b(?:not (?:found|exist|allowed|permitted|valid)|could not|cannot|unable|invalid|missing|denied|expired|failed|violates|timeout|exceeded|unauthori[sz]ed|forbidden)\b/i;
const SUCCESS_CODE = /^(?:0*|[23]\d\d0*|ok|success)$/i;

const isHttpError = (value: unknown) => Number(value) >= 400 && Number(value) < 600;

const isMembers = (value: unknown): value is Members => value instanceof Map;

function isError(value: unknown): boolean {
  if (typeof value === 'string') return !NO_ERROR.test(value);
  if (typeof value !== 'object' || value === null) return value === true;
  const code = isMembers(value) ? value.get('code') : (value as JsonObject).code;
  return code !== 0 && code !== '0' && (isMembers(value) ? value.size : Object.keys(value).length) > 0;
}

/** Whether a body has nothing but a code and a message that complains. */
function isCodedError(body: Members): boolean {
  const code = body.get('code');
  if (typeof code !== 'string' && typeof code !== 'number') return false;
  const message = body.get('message') ?? body.get('msg');
  return (
    typeof message === 'string' &&
    !SUCCESS_CODE.test(String(code)) &&
    COMPLAINT.test(message.slice(0, 200)) &&
    [...body.keys()].every((key) => ERROR_KEY.test(key))
  );
}

/** Whether a body names a thing that it reports on, as those of a link checker and a linter do. */
const hasSubject = (body: Members) =>
  SUBJECT_KEYS.some((key) => body.get(key) != null) && (body.get('message') ?? body.get('detail')) === undefined;

function reportsError(body: Members): boolean {
  const error = body.get('error') ?? body.get('error_message') ?? body.get('errormessage');
  const hasError = isError(error) || body.get('iserror') === true;
  // One with an `id` is a record of something else, such as a job that failed.
  const isRecord = (body.get('id') ?? '') !== '' && !body.has('jsonrpc');
  const verdict = body.get('success') ?? body.get('ok');
  if (verdict === false || verdict === 'false') return !isRecord || hasError || body.has('message');
  // `valid` is the answer of a tool that checks something.
  if (verdict === true || isRecord || typeof body.get('valid') === 'boolean') return false;
  return hasError || isCodedError(body) || (hasErrorStatus(body) && !hasSubject(body));
}

function hasErrorStatus(body: Members): boolean {
  const errors = body.get('errors');
  const status = body.get('status') ?? body.get('statuscode') ?? body.get('status_code');
  return (
    (Array.isArray(errors) && errors.length > 0 && body.get('data') == null && body.size <= 3) ||
    isHttpError(status) ||
    (body.has('message') && isHttpError(body.get('code'))) ||
    (typeof status === 'string' && /^error$/i.test(status))
  );
}

/** What an envelope holds, or else the value itself. */
export function unwrapped(body: unknown): unknown {
  return isObject(body) && ENVELOPE in body && Object.keys(body).length === 1 ? body[ENVELOPE] : body;
}

/** A member, or `true` for one behind a getter. The command parses a large member only when its getter is run. */
function unlessLazy(body: JsonObject, key: string): unknown {
  const descriptor = Object.getOwnPropertyDescriptor(body, key);
  return descriptor?.get ? true : descriptor?.value;
}

/** Judges an object, such as a result's `structuredContent`. */
export function isErrorBody(given: unknown): boolean {
  const body = isObject(given) && unlessLazy(given, ENVELOPE) === true ? given : unwrapped(given);
  if (!isObject(body)) return false;
  const keys = Object.keys(body);
  if (keys.length > MAX_KEYS || !keys.some((key) => TELLING.has(key.toLowerCase()))) return false;
  const members = new Map<string, unknown>();
  for (const key of keys) {
    const name = key.toLowerCase();
    const value = TELLING.has(name) ? body[key] : unlessLazy(body, key);
    if (value !== undefined) members.set(name, value);
  }
  return reportsError(members);
}

/** Judges the start of a body's text. */
export function isErrorBodyText(head: string): boolean {
  if (!TELLING_KEY_IN_TEXT.test(head)) return false;
  const body = parseHead(head, head.indexOf('{'), NESTED_KEYS);
  const inner = body.size === 1 ? body.get(ENVELOPE) : undefined;
  return reportsError(isMembers(inner) ? inner : body);
}
