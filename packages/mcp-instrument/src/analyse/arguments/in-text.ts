// Finds the arguments at fault in a sentence.
import { isObject, type JsonObject } from '../../json.js';
import type { DeclaredNames } from './declared.js';
import { ERROR_FIELDS } from './issues.js';

/** A name or a sentence as lower-case words between spaces, so that `pageSize`, `page_size` and "page size" are one. */
const spaced = (text: string) =>
  ` ${text
    .replace(/(?<=[a-z\d])(?=[A-Z])/g, ' ')
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\d-]+/gu, ' ')
    .trim()} `;

/** The words with which a message starts to say what is wrong. Before them, it tends to say what it was doing. */
const COMPLAINT = /\b(?:invalid|missing|unsupported|unknown|illegal|malformed|bad|validation|requires)\b/i;

const TYPE_WORD = /\b(?:int(?:eger)?|float|number|numeric|bool(?:ean)?|str(?:ing)?|type)\b/i;
const WANTS_TYPE =
  /\b(?:expected|of type|must be|valid):? (?:an? )?["']?(?:integer|number|boolean)\b|\bnone is not of|(?:received|got) null/i;

/** Gives a test of whether a message refuses the type of the argument at a path. "Rate limit reached" refuses no `limit`. */
export function refusesTypeOf(text: string, toolName: string): (path: string) => boolean {
  if (WANTS_TYPE.test(text)) return () => true;
  const words = COMPLAINT.test(text) || TYPE_WORD.test(text) ? spaced(text.replaceAll(toolName, '')) : '';
  return (path) => words.includes(spaced(path.slice(path.lastIndexOf('.') + 1)));
}

/** A complaint up to its colon, as in "Invalid query: …", unless it is about the call as a whole. */
const HEADLINE = /^\w+ (?!(?:input|arguments?|param(?:eter)?s?|request|value|type|error|failed)\b)[^:\n]{1,60}(?=: )/i;

/** What a first sentence says is wrong, as in "Data is required for this operation". The rest names other things. */
const SUBJECT =
  /^(?:(?!\. ).)*?([^:.\n]{1,60}?) (?:(?:is|are) (?:required|missing|invalid|not valid)|not (?:provided|specified)|must)\b/;

/** How validators refuse a name that the schema lacks. Their words, such as "key", may happen to be declared names. */
const REFUSES_EXTRA =
  /\b(?:unrecogni[sz]ed|unknown|unexpected|additional|extra) (?:keyword )?(?:key|field|propert|argument|param|option|input)/i;
/** What the SDKs put before a validator's message. */
const LEAD_IN = /Input validation error:|(?<=Invalid )arguments for tool/g;
/** Pydantic repeats all the arguments that came where one is missing. */
const ECHOED_CALL = /\[type=missing, input_value=.*/g;

/** How Pydantic and Python say that a field or a parameter has no value. */
const SAID_TO_BE_ABSENT = /^(\w+)\n {2}Field required|\(\) missing 1 required [\w-]+ argument: '(\w+)'/gm;

/** The arguments that a message reports as missing, although the call has them. Such a message is about other data. */
export function missedElsewhere(text: string, args: unknown): string[] {
  const names = [...text.slice(0, 4000).matchAll(SAID_TO_BE_ABSENT)].map(
    ([, field, parameter = '']) => field ?? parameter,
  );
  return names.filter((name) => isObject(args) && Object.hasOwn(args, name));
}

/** The arguments that a refusal names, or else the one whose value it quotes. */
export function namedPaths(text: string, toolName: string, args: unknown, declared: DeclaredNames): string[] {
  // The keys of a JSON body are its own, and a tool's name often holds an argument's.
  const sentence = text
    .slice(0, 500)
    .replace(LEAD_IN, '')
    .replace(ECHOED_CALL, '')
    .replaceAll(toolName, '')
    .replace(ERROR_FIELDS, '')
    .replace(/"\w+": ?/g, '');
  const given = isObject(args) ? args : {};
  const names = declared.names();
  const named = namedAmong(names, sentence, given);
  const [outer] = names;
  if (named.length > 0 || outer === undefined || names.length > 1) return named;
  // Some tools take all their arguments in one object, such as `params`.
  const inner = given[outer];
  return isObject(inner) ? namedAmong(declared.names(outer), sentence, inner).map((name) => `${outer}.${name}`) : [];
}

function namedAmong(all: readonly string[], sentence: string, given: JsonObject): string[] {
  const names = all.slice(0, 200);
  if (REFUSES_EXTRA.test(sentence) && Object.keys(given).some((key) => !names.includes(key))) return [];
  const quoted = names.filter((name) => {
    const value = Object.hasOwn(given, name) ? given[name] : undefined;
    return (
      typeof value === 'string' &&
      value.length >= 3 &&
      value.length < 500 &&
      spaced(value).trim() &&
      spaced(sentence).includes(spaced(value))
    );
  });
  const start = sentence.search(COMPLAINT);
  const complaint = start < 0 ? '' : sentence.slice(start);
  for (const part of [HEADLINE.exec(complaint)?.[0] ?? '', SUBJECT.exec(sentence)?.[1] ?? '', complaint, sentence]) {
    const words = spaced(part);
    const named = names.filter((name) => spaced(name).trim().length > 1 && words.includes(spaced(name)));
    const whole = named.filter((name) => !named.some((other) => other !== name && outranks(other, name, part)));
    const both = whole.filter((name) => quoted.includes(name));
    if (whole.length > 0) return both.length > 0 ? both : whole;
  }
  return quoted.length === 1 ? quoted : [];
}

/** "source timezone" names one argument, although "timezone" may be another. Between `@type` and `type`, spelling decides. */
function outranks(one: string, other: string, text: string): boolean {
  if (spaced(one) !== spaced(other)) return spaced(one).includes(spaced(other));
  return text.includes(one) && (one.includes(other) || !text.includes(other));
}
