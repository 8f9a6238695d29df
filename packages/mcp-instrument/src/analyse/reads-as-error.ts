// Guesses whether a result that has no `isError` is an error all the same. It reads only the start of the result.
import { isObject, type JsonObject } from '../json.js';
import { itemsOf } from './reply-text.js';

const HEAD_CHARS = 1024;

/** How a sentence that reports an error starts. A sentence that only mentions one starts in some other way. */
const OPENINGS = [
  // "Error: …", "Database error: …" and "KeyError: …", but not "Last error: …" or "Standard error: 0.3".
  String.raw`(?!(?:no|last|previous)\b)(?:[a-z][\w.-]{0,30} ){0,3}[\w.]{0,60}(?:error|exception)(?: \(?\d{3}\)?)?\**(?::| -|\]|!|\r?\n)(?![\s*]{0,4}(?:[\d.]+%?\s*(?:$|\n)|none\b|null\b|false\b))`,
  String.raw`error (?:(?!handling|tracking|logging|reporting|monitoring)[a-z]{2,20}ing|in|on|from|while|when|during|with)\b`,
  String.raw`(?:an? )?(?:[a-z]+ )?(?:error|exception) (?:has )?occurred|something went wrong|internal server error`,
  String.raw`(?:failed|unable) to |(?:could not|couldn't|cannot|can't) (?!find any)`,
  // "Search failed: …", but not "3 tests failed: …".
  String.raw`(?:[a-z][\w-]{0,30} ){0,3}failed(?::(?! *\d+\s*(?:$|[,\n]))| with | because | due to )|fatal: `,
  String.raw`(?:invalid|unsupported|unrecognized) [\w -]{1,40}(?:[:.'"]|$)|unknown (?:tool|command|action|operation)\b|missing required `,
  String.raw`unauthori[sz]ed(?:[:.]|$)|forbidden(?:[:.]|$)|(?:permission|access) denied|rate limit exceeded`,
  String.raw`(?:http(?:\/[\d.]+)?|status(?: code)?):? [45]\d\d\b|mcp error -?\d|traceback \(most recent call last\)`,
];
const OPENS_AS_ERROR = new RegExp(String.raw`^(?:[\s#*[]|❌|⚠️?|🚫){0,8}(?:${OPENINGS.join('|')})`, 'i');
/** Every opening has one of these near its start. Most results have none, and this is quicker to rule out. */
const HINT =
  /error|exception|fail|unable|could|can|wrong|fatal|invalid|un[akrs]|missing|forbid|denied|limit|[45]\d\d|traceback/i;

const isHttpError = (value: unknown) => Number(value) >= 400 && Number(value) < 600;

const isFilled = (value: unknown): boolean =>
  typeof value === 'object' && value !== null
    ? Object.keys(value).length > 0
    : value === true || (typeof value === 'string' && !/^(?:|none|null|ok)$/i.test(value));

/** Judges the top level of a body. One with an `id` is a record of something else, such as a job that failed. */
function bodyReadsAsError(body: JsonObject): boolean {
  const verdict = body.success ?? body.ok;
  if (typeof verdict === 'boolean') return !verdict;
  if (body.id !== undefined && body.jsonrpc === undefined) return false;
  return (
    isFilled(body.error) ||
    body.isError === true ||
    (Array.isArray(body.errors) && body.errors.length > 0 && body.data == null && Object.keys(body).length <= 3) ||
    isHttpError(body.status ?? body.statusCode ?? body.status_code) ||
    (body.message !== undefined && isHttpError(body.code)) ||
    body.status === 'error'
  );
}

const MAY_BE_ERROR_BODY = /["'](?:errors?|success|ok|isError|status|statusCode|status_code|code)["']\s*:/;
const TOKEN = /"(?:[^"\\]|\\.)*(?:"|$)|'(?:[^'\\]|\\.)*(?:'|$)|[{[]\s*[}\]]|[{}[\]]|[\w.+-]+/g;
const LITERALS = new Map<string, unknown>(Object.entries({ true: true, false: false, null: null, none: null }));

/** The top-level members in the start of a JSON object, or of Python's spelling of one. Inner values are stand-ins. */
function topLevelOf(head: string): JsonObject {
  const members = Object.create(null) as Record<string, unknown>;
  let depth = 0;
  let key: string | undefined;
  for (const [token] of head.matchAll(TOKEN)) {
    const opens = token === '{' || token === '[';
    if (token === '}' || token === ']') {
      if (--depth === 0) break;
    } else if (depth === 1 && key === undefined) key = token.slice(1, -1);
    else if (depth === 1 && key !== undefined) {
      if (/^["']/.test(token)) members[key] = token.slice(1, -1);
      else if (/^[{[]/.test(token)) members[key] = opens ? [token] : [];
      else members[key] = LITERALS.has(token.toLowerCase()) ? LITERALS.get(token.toLowerCase()) : Number(token);
      key = undefined;
    }
    if (opens) depth++;
  }
  return members;
}

function textReadsAsError(text: string): boolean {
  if (/^\s{0,8}\{/.test(text)) {
    const head = text.slice(0, HEAD_CHARS);
    return MAY_BE_ERROR_BODY.test(head) && bodyReadsAsError(topLevelOf(head));
  }
  const head = text.slice(0, 200);
  return HINT.test(head) && OPENS_AS_ERROR.test(head);
}

/** The first text of a result, if it has any. */
export function firstTextOf(result: JsonObject): string | undefined {
  const first = itemsOf(result)[0];
  return isObject(first) && typeof first.text === 'string' ? first.text : undefined;
}

/** Whether a result's first text, or its structured content, reads as an error. An empty result does not. */
export function readsAsError(result: JsonObject): boolean {
  const text = firstTextOf(result);
  if (text && textReadsAsError(text)) return true;
  return isObject(result.structuredContent) && bodyReadsAsError(result.structuredContent);
}
