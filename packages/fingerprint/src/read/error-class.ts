import { memoize } from '../cache.js';
import { isCommonWord, isFaultWord } from '../message/tokens/english.js';

const MAX_LENGTH = 64;
const IDENTIFIER = /^[\p{L}_$][\p{L}\d_$]*$/u;
const ERROR_CLASS = /^(?:[A-Z][A-Za-z\d]*)?(?:Error|Exception)$/;
const BUNDLER_MARKS = /^_+|\$\d+$|(?<=Error|Exception)\d$/g;

const CLASS_ENDING = /[a-zA-Z\d](?:Error|Exception|Fault)$/;
const NAME_PARTS = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^_]/g;
const NEGATION =
  /^(?:no|not|too|already|bad|down|gone|busy|missing|required|exceeded|denied|expired|refused|rejected|cancell?ed|closed|locked|forbidden|illegal|invalid|unknown|malformed|duplicate|error|exception|(?:un|in)[a-z]{3,}(?:ed|ble|ent))$/i;
const VERB_ENDING = /(?:ed|ing)$/i;

const constructorNames = new WeakMap<object, string>();

/** The class of a thrown object. It is exported with telemetry by default, so it must never be somebody's data. */
export function classOf(value: Readonly<Record<string, unknown>>): string {
  const own = constructorName(value.constructor);
  const isBase = own === 'Error' || own === 'DOMException';
  // A name of three characters or fewer is a minifier's, and changes with each build.
  if (own.length > 3 && !isBase && own !== 'Object') return own;
  if (isBase || Object.prototype.toString.call(value) === '[object Error]') return nameOfError(value);
  if (typeof value.message !== 'string') return 'Object';
  // Anything else may be a database row, whose `name` is a person's.
  const name = toIdentifier(value.name);
  if (ERROR_CLASS.test(name)) return name;
  return Number.isInteger(value.code) ? 'ProtocolError' : 'Object';
}

/** `Object.assign(error, body)` copies a body's `name`, so an error's own `name` must read like that of an error. */
function nameOfError(error: Readonly<Record<string, unknown>>): string {
  const name = toIdentifier(error.name);
  const trusted = Object.hasOwn(error, 'name') ? namesAnError(name) : name.length > 3;
  return trusted ? name : 'Error';
}

/** `QuotaError`, or common words of which one says that something went wrong: `NoSuchKey`, `RATE_LIMITED`. */
const namesAnError = memoize((name) => {
  if (CLASS_ENDING.test(name)) return true;
  const words = name.match(NAME_PARTS) ?? [];
  return words.every(isCommonWord) && words.some(saysWrong);
});

function saysWrong(word: string): boolean {
  return NEGATION.test(word) || [word, word.replace(VERB_ENDING, ''), word.replace(VERB_ENDING, 'e')].some(isFaultWord);
}

function constructorName(constructor: unknown): string {
  if (typeof constructor !== 'function') return '';
  let name = constructorNames.get(constructor);
  if (name === undefined) constructorNames.set(constructor, (name = toIdentifier(constructor.name)));
  return name;
}

function toIdentifier(name: unknown): string {
  if (name === 'Error' || name === 'Object') return name;
  return typeof name === 'string' && name.length <= MAX_LENGTH ? identifierIn(name) : '';
}

const identifierIn = memoize((name) => (IDENTIFIER.test(name) ? name.replace(BUNDLER_MARKS, '') : ''));
