import { Role } from '../tokens/roles.js';
import { Gap, Has, type Token } from '../tokens/token.js';
import type { Cursor } from './cursor.js';

const MAX_CODE_LENGTH = 64;
const MAX_BARE_DIGITS = 5;
/** Numbers, `auth/no-user`, SQLSTATEs, HRESULTs, and prefixed or constant codes. */
const ANY_CODE =
  /^(?:[#-]?\d{1,10}|[a-z-]+\/[a-z-]+|[\dA-Z]{5}|0x[\da-fA-F]{1,8}|[A-Za-z]{1,8}[-_]?\d{1,6}|[a-z]+_[a-z_]*\d{1,3}[a-z_]*|[A-Z]+_[A-Z\d_]+)$/;
/** Codes that are known by their spelling: JSON-RPC's, Node's, and those of compilers and databases. */
const EVIDENT_CODE =
  /^(?:-32\d{3}|(?:ERR|ER|UND_ERR)_[A-Z\d_]+|(?:ORA-|PLS-|TNS-|NJS-|TS|CS|MSB|PGRST|AADSTS|SQL)\d{3,6}|E11000|SIGUSR\d|HTTP\/\d(?:\.\d)?)$/;
const LETTERED = /^[A-Z]{1,2}\d{3,5}$/;
const SIGNED = /^[#-]\d{1,5}$/;
/** What comes before a code that is a value, such as a zip code, and not an error's. */
const DATA_CODE =
  /(?<=(?:zip|post|postal|promo|coupon|discount|voucher|verification|confirmation|invite|referral|auth|authorization|access|otp|product|item|area|country|tracking|booking|invalid|expired|wrong|incorrect|your|the)[ _-]?code\W{1,4})/iy;
const ERROR_BEFORE = /(?<=err(?:or)?[ (#[]{1,2})/iy;
/** gRPC's `14 UNAVAILABLE:`, and the `(1062, "Duplicate entry")` of Python's drivers. */
const EXPLAINED = /^(?: [A-Z_]{4,}:|, ["'])/;
const STATUS_NOUN = /^ (?:[Ee]rror|response|status|(?:Client|Server) Error)\b/;
/** What is said of a number from the input: `500 is greater than the maximum`. */
const SAID_OF_NUMBER =
  /^ (?:(?:is|must|should|exceeds|exceeded the|(?:greater|less|larger) than|not (?:in|between|an?)) |out of (?:range|bounds)|[<>]=? ?[\d<])/;
const SOURCE_AFTER = /^ (?:from|when|while|on|for)\b/;

/** The error statuses of HTTP, and of proxies and mail servers, each with the start of its reason phrase. */
const REASONS: ReadonlyMap<string, string | undefined> = new Map(
  `400 bad req,401 unauth,402 payment,403 forbidden,404 not found,405 method,406 not acc,407 proxy,408 request time,
  409 conflict,410 gone,411 length,412 precond,413 payload,414 uri,415 unsupported,416 range,417 expect,418 i'm,
  421 misdirected,422 unprocess,423 locked,424 failed dep,425 too early,426 upgrade,428 precond,429 too many,
  431 request head,450,451 unavailable,452,454,499 client,500 internal,501 not impl,502 bad gate,503 service,
  504 gateway,505 http,507 insufficient,508 loop,511 network,520,521,522,523,524,525,526,529 overloaded,530,535,550,
  551,552,553,554`
    .split(/,\s*/)
    .map((row) => [row.slice(0, 3), row.slice(4) || undefined]),
);

/** Whether a token that looks like a value is a status or an error code, which tell failures apart. */
export function isCode(at: Cursor): boolean {
  const { token, next, cue } = at;
  // Most numbers are ids, too long to be a code unless they are announced as one.
  if (token.has === Has.Digit && !(cue & Role.Code) && token.end - token.start > MAX_BARE_DIGITS) return false;
  const { word } = at;
  if (word.length > MAX_CODE_LENGTH) return false;
  // `(code …)` is how the `code` of an error is written into its message, so any spelling counts.
  if (cue & Role.Code && at.text[token.end] === ')' && at.text.endsWith('(code ', token.start)) return true;
  if (cue & Role.Code && ANY_CODE.test(word)) return !at.follows(DATA_CODE) && !(next && isMeasure(at, next));

  const leads = at.first || (cue & Role.Message) !== 0;
  if (token.has !== Has.Digit) {
    if (token.has & Has.Lower) return false;
    const described = next?.gap === Gap.Space && (next.roles & Role.Predicate) !== 0;
    if (leads && !described && LETTERED.test(word)) return true;
    return EVIDENT_CODE.test(word) || (leads && SIGNED.test(word) && at.follows(ERROR_BEFORE));
  }
  if (word.length > MAX_BARE_DIGITS || (next && (isMeasure(at, next) || isCount(at, next)))) return false;
  if (leads && (at.follows(ERROR_BEFORE) || EXPLAINED.test(at.after))) return true;
  return word.length === 3 && isStatus(at, leads);
}

function isStatus(at: Cursor, leads: boolean): boolean {
  const { word, cue, clause, token } = at;
  if (cue & (Role.Status | Role.Method)) return word >= '100' && word < '600';
  const setOff = (token.gap & (Gap.Open | Gap.Colon)) !== 0;
  if (!REASONS.has(word) || (cue & Role.Entity && !setOff) || SAID_OF_NUMBER.test(at.after)) return false;
  // `Not Found (404)` and `Failed to load user: 404` give a status; `User not found: 404` gives a user.
  const failed = (clause & (Role.Message | Role.Rejects)) === Role.Message;
  const refused = cue & Role.Outcome && (token.gap & Gap.Open || !(cue & Role.Rejects));
  if (leads || (setOff && (refused || (failed && !at.next && !(cue & Role.Value))))) return true;

  const rest = at.after;
  if (STATUS_NOUN.test(rest) || (cue & Role.Value && SOURCE_AFTER.test(rest))) return true;
  // `Widget 404 not found` is about a widget.
  if (cue === 0 && token.gap === Gap.Space && rest.startsWith(' not found')) return false;
  const reason = REASONS.get(word);
  return reason !== undefined && rest.replace(/^\W+/, '').toLowerCase().startsWith(reason);
}

/** `500 ms`, `500,000`. */
function isMeasure({ text, token }: Cursor, next: Token): boolean {
  if (next.gap === Gap.Space)
    return (next.roles & Role.Unit) !== 0 && !(next.has & (Has.Underscore | Has.Dash | Has.Dot));
  return text[token.end] === ',' && next.gap === Gap.Comma && next.has === Has.Digit;
}

/** `500 rows`, `500 of 900`. */
function isCount({ text }: Cursor, next: Token): boolean {
  if (next.gap !== Gap.Space || next.has !== Has.Lower || text[next.end] === ':') return false;
  if (next.roles & (Role.Grammar | Role.Code)) return text.startsWith('of ', next.start);
  return text[next.end - 1] === 's' && text[next.end - 2] !== 's';
}
