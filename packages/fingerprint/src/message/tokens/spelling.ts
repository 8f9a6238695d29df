import { memoize } from '../../cache.js';
import { codeAt } from '../../text.js';
import { isRandom } from './random.js';

const MAX_NAME_LENGTH = 100;
const FILE_OR_HOST = new RegExp(
  `\\.(?:${`txt md pdf docx? xlsx? pptx? csv tsv json jsonl ndjson ya?ml toml ini conf cfg xml html? css [cm]?[jt]sx? py rb go rs
  java jar cpp sh sql db sqlite log lock tmp bak dat bin exe dll so zip tar gz tgz png jpe?g gif svg webp heic mov wav
  pem crt parquet com org net io dev app ai co edu gov cloud local localdomain internal svc lan corp test invalid
  example service`
    .split(/\s+/)
    .join('|')}|(?!id|ip|ok|to|at|on|by|of|is|in|no|up)[a-z]{2})$|^\\.[a-z]+$`,
  'i',
);
const NAME = /^[-@#:./]{0,3}[\p{L}_$][\p{L}\p{M}\d_$./[\]-]*$/u;
const ABSOLUTE_PATH = /^(?:[/\\]|[A-Za-z]:|file:)/;
const OPTION_USAGE = /^(?:-\w, )?(--?[a-z-]+) [<[].*/;
const INDEX = /[./]\d+(?=[./]|$)|(?<=\[)\d+(?=\])/g;
const FIELD_PATH = /^\.?[a-z_]+(?:\.[a-z_]+)*\.\d{1,6}(?:\.(?:[a-z_]+|\d{1,6}))*$/i;
/** Names hold at most one short number: `line2`, `sha256`, `email_1`. */
const NUMBERED = /\d{4}|\d\D+\d/;
const TERM =
  /^(?:(?:sha|md|utf|u?int|float|base|ipv|http|tls|[hre]s|aes|oauth)-?(?:[1-68]|16|32|64|128|256|384|512)|s3|ec2|x509|2fa|(?:application|text|image|audio|video)\/[a-z+-]+)$/i;
const ERROR_CLASS = /^[\w.]{1,60}(?:error|exception)$/i;
const SUFFIX = /^[A-Za-z][a-z]{2,}(?:[a-z]ed|[ai]ble)$/;
/** Endings that names of things have too: `staging`, `production`. */
const WEAK_SUFFIX = /^[A-Za-z][a-z]{2,}(?:ing|[a-z]ly|[st]ion|ment|ity|ive|ous|ure|ness|[ae]nce)$/;
const PHRASE =
  /^(?:non|not|no|un|re|in|out|too|invalid|missing|bad|unknown|x|get|set|list|create|update|delete)[-_]|(?:ed|[-_](?:only|out|up|in|off|found|error))$/;
const CONSTANT = /^(?:E[A-Z]{3,}|[A-Z][A-Z\d]*(?:_[A-Z\d]+)+|SIG[A-Z]+)$/;

/** How a complaint is worded in Chinese, Japanese, Korean and Thai: not, none, failed, error, please. */
const IDEOGRAPHIC_COMPLAINT =
  /[不无無没沒未请請]|失[败敗]|[错錯][误誤]|[异異]常|超[时時过過限出]|必[须須需填]|已|[过過]期|拒[绝絕絶]|繁忙|ません|ない|です|ます|エラー|없|않|실패|오류|니다|ไม่|ผิด/;

/** Whether text in a script without spaces reads as a complaint, rather than as a name. */
export function isIdeographicComplaint(text: string): boolean {
  return IDEOGRAPHIC_COMPLAINT.test(text);
}

/** Whether a word is spelled like an error code: `ECONNRESET`, `RATE_LIMITED`. */
export function isConstant(word: string): boolean {
  return CONSTANT.test(word);
}

/** Whether a dotted word is a file or host name rather than a member, such as `users.email`. */
export function isFileOrHost(word: string): boolean {
  return FILE_OR_HOST.test(word);
}

/** Whether a word that holds a digit or slash is a fixed term all the same: `sha256`, `text/html`. */
export function isTerm(word: string): boolean {
  const last = String.fromCharCode(codeAt(word, word.length - 1) | 0x20);
  return TERM.test(word) || ((last === 'r' || last === 'n') && ERROR_CLASS.test(word));
}

/** Whether a word is spelled like an ordinary English one, or like a constant: `expired`, `ECONNRESET`. */
export function isWordOrConstant(word: string, valueExpected: boolean): boolean {
  return word.length < 40 && (SUFFIX.test(word) || CONSTANT.test(word) || (!valueExpected && WEAK_SUFFIX.test(word)));
}

/** Whether a word with dashes or underscores is English or an error code, rather than a slug: `read-only`, `not-found`. */
export function isPhrase(word: string): boolean {
  return PHRASE.test(word);
}

/** Whether a word is a path into data with an array index in it: `items.3.sku`. */
export function isFieldPath(word: string): boolean {
  return word.length <= MAX_NAME_LENGTH && FIELD_PATH.test(word) && !isFileOrHost(word);
}

/** The text as the name of a field, column or module, without its array indices, if it can be one. */
export function asName(text: string): string | undefined {
  return text.length > MAX_NAME_LENGTH ? undefined : nameIn(text) || undefined;
}

/** A package keeps its whole name; a file only its last part, since folders differ between installs. */
export function asModule(text: string): string | undefined {
  return asName(
    ABSOLUTE_PATH.test(text) ? text.slice(Math.max(text.lastIndexOf('/'), text.lastIndexOf('\\')) + 1) : text,
  );
}

const nameIn = memoize((text) => {
  const name = text.replace(INDEX, '').replace(OPTION_USAGE, '$1');
  return NAME.test(name) && !NUMBERED.test(name) && !isRandom(name) ? name : '';
});
