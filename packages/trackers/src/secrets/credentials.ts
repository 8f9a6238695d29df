// Blanks credentials by their shape, and by the name of the key that holds them.
import { ANY_SHAPE } from './shapes.js';

/** What stands in place of a credential. */
export const BLANKED = '[redacted]';

const KEY_KINDS = 'api|access|secret|private|signing|account|shared|master|encryption|subscription|auth';
const NAME =
  String.raw`(?:(?:pass(?:word|wd|phrase)|secret|(?:${KEY_KINDS})[ _-]?key|cookie|credential)s?|` +
  String.raw`(?:api|access|auth|refresh)[_-]?tokens|token|[_-]pass|pwd|jwt|authorization)` +
  String.raw`(?:[_-]?(?:base(?:64)?|value|hash|\d{1,2}))?`;
const IS_NAME = new RegExp(`${NAME}$`, 'i');
/** Names that also go with a count or a verdict. */
const IS_VAGUE_NAME = /^(?:pass|auth|tokens)$|[a-z](?:Pass|Auth)$|[_-]auth$/;
const QUOTE = String.raw`\\{0,3}["']`;
const BREAK = String.raw`(?:\r?\n|(?:\\r)?\\n)`;

/** What comes before a value. */
const LEADS = [
  // A name and a separator. A list of headers or variables has `value` between the two.
  String.raw`${NAME}(?:${QUOTE})?(?:(?:[,\s]|\\[nr]){1,40}(?:${QUOTE})?value(?:${QUOTE})?)?[ \t]{0,8}(?:=>|[:=])[ \t]{0,8}`,
  // A pair in a list of pairs.
  String.raw`[[,] ?\[${QUOTE}[\w-]{0,30}${NAME}${QUOTE}, ?(?=${QUOTE})`,
  // SQL, and the user of a command such as curl.
  String.raw`(?:password|identified by) (?=')`,
  String.raw`(?: -u|--user)[ =](?:${QUOTE})?[\w.@+-]{1,100}:(?!/)`,
  // A command's flag.
  String.raw`--[\w-]{0,30}${NAME}(?:[ \t]{1,8}(?!-|(?:is|was|must|requires|flag|option|argument|and|or|to)\s)|${QUOTE}, ?(?=${QUOTE}[^-]))`,
  // A name that means a credential only in a URL.
  String.raw`[?&](?:amp;)?(?:key|sig|[\w-]{0,20}signature|code|auth|pass|session(?:_?id)?)=`,
];

/** A lead, and then a value in quotes (which may be escaped, in JSON within JSON), a list of such, or a bare one. */
const NAMED_VALUE = new RegExp(
  `(${LEADS.join('|')})` +
    String.raw`(?:(\\{1,3}")(?:(?!\2).){0,9000}|(["'])(?:\\.|(?!\3).){0,9000}|\[(?=(?:\s|\\n){0,40}${QUOTE})[^\]]{0,9000}\]?|((?:Bearer |Basic )?(?:[^\s"'\\&,;<[{}]|\\(?![nrt"])){1,9000}))`,
  'gi',
);

const SCHEME = String.raw`(?:bearer|basic|token|bot|api-?key) |[a-z][\w-]{1,30} (?![a-z]{1,12}(?![\w=+/-]))`;
const HEADER_PART = String.raw`(?:=\\{0,3}"[^\s",}\]][^"\n]{0,2000}"|[^\s"'\\,;]){1,9000}`;

/** A header whose value has several parts: a scheme and its token or parameters, or a list of cookies. */
const HEADER = new RegExp(
  String.raw`((?:authorization|cookie)[ \t]{0,8}[:=][ \t]{0,8})(?![[{<])` +
    String.raw`((?:${SCHEME})?${HEADER_PART}(?:[,;] ?(?=[^\s"'=,;]{1,100}=)${HEADER_PART}){0,200})`,
  'gi',
);

const REST_OF_LINE = String.raw`(?:[^\r\n\\"]|\\(?![nr]).){0,9000}`;

/** YAML needs no quotes for a password with spaces in it, and a block scalar goes on over the lines that are indented. */
const YAML_VALUE = new RegExp(
  String.raw`((?:^|${BREAK})[ -]{0,40}[\w.-]{0,40}pass(?:word|wd|phrase): )(?![|>'"\\[{])${REST_OF_LINE}|` +
    String.raw`(${NAME}: )[|>][+-]?(?:${BREAK} ${REST_OF_LINE}){1,200}`,
  'gi',
);

/** An XML element. A long value may have lost its closing tag where the text was cut. */
const ELEMENT = new RegExp(
  String.raw`(<[\w:.-]{0,40}${NAME}(?: [^<>]{0,200})?>(?:<!\[CDATA\[)?)(?:[^<]{1,9000}?(?=\]\]>|<\\?/)|[^<]{1000,9000})`,
  'gi',
);

/**
 * A URL's password that may hold an unescaped `/` or `@`. It is too loose a guess for a finding, but safe to blank.
 * Digits before a slash are a port.
 */
const LOOSE_URL_PASSWORD =
  /((?<!file):\/\/[^\s:/"[]{0,100}:)(?!\d{1,5}[/?#,]|[<*{[]|\$\{)[^\s"][^\s"@]{0,200}(?:@[^\s"?,]{0,200}(?<!\/))?(?=@[\w[])/g;

/** A URL's user that has no password, and is too long for a name. Git hosts take a token there. */
const URL_TOKEN = /(?<=:\/\/)[\w%~-]{20,2000}(?=@[\w[])/g;

/** A bearer token of letters alone, which is too long to be a word. */
const PLAIN_BEARER = /\bBearer [\w.~+/-]{20,2000}/g;

/** Whether a key's name says that its value is a credential, as `password` and `refreshToken` do. */
export function namesCredential(key: string, value: unknown): boolean {
  const end = key.slice(-32);
  return IS_NAME.test(end) || (typeof value !== 'number' && typeof value !== 'boolean' && IS_VAGUE_NAME.test(end));
}

/** In prose, as in "Invalid token: expired", a short plain word after a colon is no credential. A password may be one. */
const isProse = (lead: string, bare: string) => /^(?!pass|pwd).*: +$/i.test(lead) && /^[A-Za-z]{1,12}[.)]?$/.test(bare);

/** Replaces each credential in a text. */
export const blankCredentials = (text: string): string =>
  text
    .replace(LOOSE_URL_PASSWORD, `$1${BLANKED}`)
    .replace(URL_TOKEN, BLANKED)
    .replace(YAML_VALUE, `$1$2${BLANKED}`)
    .replace(HEADER, (all, lead: string, value: string) => (isProse(lead, value) ? all : `${lead}${BLANKED}`))
    .replace(ANY_SHAPE, BLANKED)
    .replace(PLAIN_BEARER, BLANKED)
    .replace(ELEMENT, `$1${BLANKED}`)
    .replace(NAMED_VALUE, (all, lead: string, escapedQuote?: string, quote?: string, bare?: string) =>
      bare !== undefined && isProse(lead, bare) ? all : `${lead}${escapedQuote ?? quote ?? ''}${BLANKED}`,
    );
