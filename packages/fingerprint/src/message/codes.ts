import { Gap, Has, type Token } from './tokens.js';
import { Role } from './vocabulary.js';

/** A token with its surroundings. */
export interface Place {
  readonly text: string;
  readonly token: Token;
  readonly next: Token | undefined;
  /** The roles of the word that announces it, fillers aside; 0 after a comma, a full stop or a mask. */
  readonly cue: number;
  /** The punctuation since that word. */
  readonly gap: number;
  /** Whether it starts its line. */
  readonly first: boolean;
}

const STATUS = /^[1-5]\d\d$/;
const ERROR_STATUS = /^(?:4(?:[01]\d|2[1-9]|31|5[0-4]|99)|5(?:0\d|1[01]|2\d|3[05]|5[0-4]))$/;
const REASON_PHRASE =
  /^[ :(,-]{1,3}(?:OK|Moved|Bad (?:Request|Gateway)|Unauthorized|Payment Required|Forbidden|Not (?:Found|Acceptable|Implemented|Modified)|Method Not|Request (?:Timeout|Entity)|Conflict|Gone|Precondition|(?:Payload|Content) Too|Unsupported Media|Unprocessable|Too Many|Internal Server|Service (?:Temporarily )?Unavailable|Gateway Time|(?:Client|Server) Error)/;
const STATUS_NOUN = /^ (?:[Ee]rror|response|status)\b/;
const RECEIVED_FROM = /^ (?:from|when|while|on|for)\b/;
/** Short numbers, SQLSTATEs, HRESULTs, and prefixed or constant codes. */
const ANY_CODE =
  /^(?:[#-]?\d{1,6}|[\dA-Z]{5}|0x[\da-fA-F]{1,8}|[A-Za-z]{1,8}[-_]?\d{1,6}|[A-Za-z]+(?:_[A-Za-z]+)*_\d{0,3}[A-Za-z_]*(?:\d{1,3}[A-Za-z_]*)?)$/;
/** Codes that are known by their spelling: JSON-RPC's, Node's, and those of compilers and databases. */
const EVIDENT_CODE =
  /^(?:-32\d{3}|(?:ERR|ER|UND_ERR)_[A-Z\d_]+|(?:ORA-|PLS-|TNS-|NJS-|TS|CS|MSB|PGRST|AADSTS|SQL)\d{3,6}|E11000|SIGUSR\d|HTTP\/\d(?:\.\d)?)$/;
const LETTER_CODE = /^[A-Z]{1,2}\d{3,5}$/;
const CONSTANT_NEXT = /^ [A-Z_]{4,}:/;
/** Codes that are data. */
const DATA_CODE =
  /(?:zip|post|postal|promo|coupon|discount|voucher|verification|confirmation|invite|referral|auth|authorization|access|otp|product|item|area|country|tracking|booking)[ _-]?code\W{1,4}$/i;

/** Whether a token that holds a digit is a status or an error code, which tell failures apart. */
export function isCode(word: string, place: Place): boolean {
  const { text, token, next, cue, gap } = place;
  if (word.length > 48) return false;
  if (next && isQuantity(place, next)) return false;
  if (cue & Role.Code && ANY_CODE.test(word)) {
    return !DATA_CODE.test(text.slice(Math.max(0, token.start - 24), token.start));
  }
  if (token.has !== Has.Digit) {
    if (EVIDENT_CODE.test(word)) return true;
    if (cue & Role.Message && /^[#-]\d{1,5}$/.test(word)) return true;
    return (
      (place.first || (cue & Role.Message) !== 0) &&
      LETTER_CODE.test(word) &&
      !(next && next.gap === Gap.Space && next.roles & Role.Predicate)
    );
  }
  if (word.length > 5) return false;
  const after = text.slice(token.end, token.end + 36);
  // `error 1045`, `Error(28)`, `(1062, "Duplicate entry")` and gRPC's `14 UNAVAILABLE:`.
  if (
    cue & Role.Message &&
    !(gap & Gap.Colon) &&
    /err(?:or)?\W{1,2}$/i.test(text.slice(Math.max(0, token.start - 7), token.start))
  )
    return true;
  if (token.gap & Gap.Open && (place.first || cue & Role.Message) && /^, ["']/.test(after)) return true;
  if ((place.first || cue & Role.Message) && CONSTANT_NEXT.test(after)) return true;
  return word.length === 3 && isStatus(word, after, place);
}

function isQuantity({ text, token }: Place, next: Token): boolean {
  if (text[token.end] === ',' && next.start === token.end + 1 && next.has === Has.Digit) return true;
  return (
    next.gap === Gap.Space &&
    (next.roles & (Role.Unit | Role.Counted)) !== 0 &&
    !(next.has & Has.Upper && next.roles & Role.Counted) &&
    (next.roles & Role.Unit ? true : text[next.end - 1] === 's')
  );
}

function isStatus(word: string, after: string, { cue, first, token }: Place): boolean {
  if (!STATUS.test(word)) return false;
  if (cue & (Role.Status | Role.Method)) return true;
  if (REASON_PHRASE.test(after)) return !(cue & Role.Entity) || !after.startsWith(' Not Found');
  if (!ERROR_STATUS.test(word)) return false;
  if (first || cue & Role.Message || (STATUS_NOUN.test(after) && !(cue & Role.Entity))) return true;
  if (cue & Role.Value) return RECEIVED_FROM.test(after);
  return (token.gap & Gap.Open) !== 0 && (cue & Role.Outcome) !== 0;
}
