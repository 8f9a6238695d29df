// What a bundler or minifier puts into a frame or a message. It changes with every build, so it is taken out.
import type { ErrorFacts, ErrorTree } from './errors.js';

const FILE_MARKS =
  /[-.@_]v?\d+(?:\.\d+)+|(?:^|[-._])(?:(?=[a-f]*\d)[\da-f]{6,}|\d+)(?=\.)|[-.](?![A-Z]?[a-z_-]+\d?\.)[\w-]{8}(?=\.\w+$)/g;
/** Turbopack names a chunk after the modules that happen to be in it, and ends the name with a hash in base 38 or 40. */
const TURBOPACK_CHUNK = /_[0-3](?:[\da-z_~.-]{6}|[\da-z_~.-]{12})\._\.js$|\/chunks\/.*_[0-3][\da-z_~.-]{12}\.js$/;
const HEX_HASH = /_[\da-f]{6,8}\._\.js$/;
/** A hash of any other length: letters and digits in turn, as no word has them. */
const OTHER_HASH = /[-._](?=[a-z]*\d+[a-z]+\d)[a-z\d]{9,}(?=\.\w+$)/i;

const SHORT_NAME = /(?<![\w$])(?![a-z]{3})[\w$]{1,3}(?![\w$])/g;
/** Three letters are a minifier's too, unless they are a property, which it leaves alone, or a usual name. */
const THREE_LETTERS =
  /(?<![\w$.])(?!add|all|api|app|ask|bar|buy|del|end|fix|foo|get|has|job|key|log|map|max|min|pay|pop|put|rpc|run|set|sql|sum|tap|use|zip)[a-z]{3}(?![\w$])/g;
const MODULE_ID = /(?<![\w$])\d{4,}(?![\w$])/;
/** esbuild tells two functions called `load` apart as `load` and `load2`. */
const NUMBERED_WORD = /([A-Z]?[a-z]+)(?<=[a-z]{2})[2-9](?=\.|$)/g;
/** After these words the number is the author's, as in `parseUtf8` and `runStep2`. */
const TAKES_NUMBER =
  /^(?:argon|base|bzip|ec|gen|html|http|int|ipv|latin|layer|level|md|mp|o?auth|pass|pbkdf|phase|round|sha|sqlite|stage|step|tier|uint|utf|uuid|uuidv|web)$/i;
const BUNDLE = /bundle|chunk/i;
const BUNDLE_LINES = 2000;

/** The engine's messages that quote a variable, which is then a minified one. */
const QUOTES_VARIABLE =
  / is not (?:a function|a constructor|iterable|async iterable)| before initialization|^Cannot destructure /;
const VARIABLE = /(?<=^|\(0 , |^Cannot access '|' of ')[A-Za-z_$][\w$]{0,2}(?=[ .'[(])/g;
const MAX_ENGINE_MESSAGE = 300;

/** A file's base name, without versions and hashes. */
export function stableFileName(path: string, base: string): string {
  if (TURBOPACK_CHUNK.test(path) && !HEX_HASH.test(base)) return 'chunk.js';
  return base.replace(FILE_MARKS, '').replace(OTHER_HASH, '');
}

/** Where a function is, as far as that says how its name was built. */
export interface Build {
  readonly file: string;
  readonly line: string;
  /** Whether the file's name held a hash or a version. */
  readonly hashed: boolean;
  readonly minified: boolean;
}

/** A function's name, with `?` for each part that a minifier chose. */
export function stableFunctionName(name: string, { file, line, hashed, minified }: Build): string {
  const bundled = hashed || BUNDLE.test(file) || Number(line) >= BUNDLE_LINES;
  const unnumbered = bundled && !minified ? name.replace(NUMBERED_WORD, withoutClashNumber) : name;
  if (!minified && !hashed) return unnumbered;
  return unnumbered.replace(SHORT_NAME, '?').replace(THREE_LETTERS, '?').replace(MODULE_ID, '?');
}

function withoutClashNumber(numbered: string, word: string): string {
  return TAKES_NUMBER.test(word) ? numbered : word;
}

/** For errors that minified code threw: `t.save is not a function` becomes `v.save is not a function`. */
export function withoutMinifiedNames(errors: ErrorTree): ErrorTree {
  const [first, ...causes] = errors.chain;
  return { ...errors, chain: [withoutVariables(first), ...causes.map(withoutVariables)] };
}

function withoutVariables(error: ErrorFacts): ErrorFacts {
  const { errorClass, text } = error;
  if (errorClass !== 'TypeError' && errorClass !== 'ReferenceError') return error;
  if (text.length > MAX_ENGINE_MESSAGE || !QUOTES_VARIABLE.test(text)) return error;
  return { ...error, text: text.replace(VARIABLE, 'v') };
}
