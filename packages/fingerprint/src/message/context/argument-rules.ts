import { isCommonWord, isFaultWord } from '../tokens/english.js';
import { Role } from '../tokens/roles.js';
import { isConstant, isPhrase } from '../tokens/spelling.js';
import { CAPITALISED, Gap, Has, MASK } from '../tokens/token.js';
import { isCode } from './codes.js';
import type { Cursor } from './cursor.js';
import { endsClause, endsPhrase } from './extent.js';
import { ABSENT_AFTER, isSchemaPath, KEEPS_VALUE, previousIs, SAID_OF_NAME } from './places.js';
import { KEEP, maskIf, type ContextRule } from './rule.js';

/** What comes before the choices that a message offers, which a call may well have used in another argument. */
const CHOICES_BEFORE =
  /(?<=\b(?:one of|either|choose from|did you mean|(?:supported|allowed|valid|available|accepted|permitted|possible)(?: \w+s)?(?::| are))(?:(?!\. |received|got |but |not )[^]){1,200})/iy;
const DEMAND_BEFORE = /(?<=\b(?:missing|required|requires|tool|prompt)\b[\w ()]{0,24}:? )/iy;
const DEMAND_AFTER = /^(?::? (?:is )?(?:a )?(?:required|missing)|: (?:value|expected|must|should)\b)/i;
const COMPOUND = /[-_.]/;
const NEXT_ITEM = /^(?:, \S+(?:,|$| or | and )| or )/;
const AUXILIARY = /^(?:is|are|was|were|has|have|had|does|did|can|could|will|may|might|must|should|would|still|also)$/i;
/** Words that cannot end a clause. */
const DANGLING = /^(?:an?|the|not|no|and|or|of|is)$/i;
const INFINITIVE_BEFORE =
  /(?<=(?:failed|allowed|permitted|authori[sz]ed|refused|expected|able|trying|attempting|permission|how|sure|nothing|need|have|has) to )/iy;
/** After a verb that makes or gets something, the next word tends to be its kind: `Failed to create backup`. */
const FAILED_VERB_BEFORE =
  /(?<=\b(?:could not|cannot|can't|couldn't|failed to|unable to) (?!(?:be|create|generate|make|take|build|send|save|write|get|fetch|parse) )[a-z]+ )/iy;
const NAMED_BEFORE = /(?<=(?<!\b(?:an?|the|no)) (?:named|titled) )/iy;
const IS_NOT_A = /^ is not an? /;
const NAMES_A_THING = /(?:name|id|title|slug)$/i;
/** Nouns that end many messages. */
const TYPE =
  /^(?:string|number|integer|float|boolean|array|list|null|undefined|range|format|size|length|syntax|reference|date|url|data|version|mode|address|time)$/i;
const VERB_FORM = /(?:ed|ly)$/;
const PAST_VERB = /^ [a-z]{3,}ed\b/;
const PARTS_OF_WORD = /[A-Z]?[a-z]+|[A-Z]+|[^\W_]+|[^\0-~]+/g;
/** The words that most messages are made of have one of these roles. */
const CORE = ~(Role.Prose | Role.Date | Role.Modifier | Role.Unit | Role.Counted);

/**
 * A token that the other rules kept, and that equals an argument, is either its echo or a word of the sentence. The
 * more common the word, the more clearly it must stand where values do. It is kept if no rule applies.
 */
export const ARGUMENT_RULES: readonly ContextRule[] = [
  {
    name: 'a field that a validator names',
    example: ['Expected number at ‹nickname›', KEEP],
    counterExample: 'Nobody lives at ‹nickname›',
    judge: (at) => (isField(at) ? KEEP : undefined),
  },
  {
    name: 'one of the choices on offer',
    example: ['Supported types: line, ‹donut›, pie', KEEP],
    counterExample: 'Supported types: line, pie. Cannot draw ‹donut› here',
    judge: (at) => (at.follows(CHOICES_BEFORE) ? KEEP : undefined),
  },
  {
    name: 'a word that messages are not written in',
    example: ['Cannot water ‹basil› today', MASK],
    counterExample: 'Cannot find an ‹exact› match',
    judge: (at) => (isUncommon(at) ? MASK : undefined),
  },
  {
    name: "a quoted name that was refused, or that follows its argument's name",
    example: ['The column ‹"name"› does not exist', MASK],
    counterExample: 'Cannot read properties of null (reading ‹"name"›)',
    judge(at) {
      if (!(at.token.has & Has.Quotes)) return undefined;
      return maskIf(isRefusal(at) || ABSENT_AFTER.test(at.after) || (isNamedByKey(at) && !isCore(at)));
    },
  },
  {
    name: 'what something is named',
    example: ['Cannot find a page named ‹table›', MASK],
    counterExample: 'Cannot find a named ‹table› here',
    judge: (at) => (at.follows(NAMED_BEFORE) && endsPhrase(at.next) ? MASK : undefined),
  },
  {
    name: 'alone in square brackets, after a word',
    example: ['Not allowed on indices [‹invoices›]', MASK],
    counterExample: '[‹invoices›] Not allowed',
    judge: (at) =>
      at.token.gap === (Gap.Space | Gap.Open) &&
      at.text[at.token.start - 1] === '[' &&
      at.after.startsWith(']') &&
      !isCore(at)
        ? MASK
        : undefined,
  },
  {
    name: 'what is not of the right kind',
    example: ['‹report› is not a directory', MASK],
    counterExample: 'The ‹report› is not a directory',
    judge: (at) =>
      (at.first || at.token.gap & Gap.Colon) && IS_NOT_A.test(at.after) && !isBasic(at) ? MASK : undefined,
  },
  {
    name: 'a word that also ends the line, after a colon',
    example: ['Error clicking ‹main›: no element for selector: main', MASK],
    counterExample: 'Error clicking ‹file›: no element for selector: file',
    judge: (at) => (at.next && !isCore(at) && at.text.trimEnd().endsWith(`: ${at.word}`) ? MASK : undefined),
  },
  {
    name: 'the whole object of a verb that failed',
    example: ['Could not open ‹report›', MASK],
    counterExample: 'Could not generate ‹report›',
    judge: (at) =>
      (endsClause(at.next) || at.after.startsWith(':')) &&
      at.follows(FAILED_VERB_BEFORE) &&
      !isBasic(at) &&
      !VERB_FORM.test(at.word)
        ? MASK
        : undefined,
  },
  {
    name: 'all that follows a label',
    example: ['File not found: ‹file›', MASK],
    counterExample: 'Database error: ‹timeout›',
    judge(at) {
      if (!(at.token.gap & (Gap.Colon | Gap.Equals))) return undefined;
      if (isRefusal(at) && !isCore(at) && isDescribed(at)) return MASK;
      if (at.afterMask || at.topic & Role.Message || !endsClause(at.next) || NEXT_ITEM.test(at.after)) return KEEP;
      if (!isRefusal(at)) return maskIf(!(at.topic & KEEPS_VALUE) && (isNamedByKey(at) || !isCore(at)));
      // In `Invalid token: expired` the word is the reason, unless the token was `expired`.
      return maskIf(!isFault(at) || isNamedByKey(at) || previousIs(at, Role.Grammar));
    },
  },
  {
    name: 'the same word twice',
    example: ['Cannot open file ‹file›', MASK],
    counterExample: 'Cannot open ‹file›',
    judge: (at) =>
      at.token.gap === Gap.Space && !at.afterMask && previousWord(at) === at.word.toLowerCase() ? MASK : undefined,
  },
  {
    name: 'grammar that does not fit the sentence',
    example: ['File ‹not› not found', MASK],
    counterExample: 'File ‹was› not found',
    judge(at) {
      const { token, cue, word } = at;
      if (!(token.roles & Role.Grammar) || word === 'all') return undefined;
      if (at.afterMask || at.gap !== Gap.Space) return KEEP;
      if (cue & Role.Entity && ABSENT_AFTER.test(at.after)) return maskIf(!AUXILIARY.test(word));
      return maskIf((cue & (Role.Entity | Role.Preposition)) !== 0 && DANGLING.test(word) && endsClause(at.next));
    },
  },
  {
    name: 'the name of the thing that the argument is for',
    example: ['Sheet ‹data› not found', MASK],
    counterExample: 'Sheet ‹data› mismatch',
    judge(at) {
      if (at.token.gap !== Gap.Space || at.afterMask || isFault(at)) return undefined;
      const named = isNamedByKey(at) || (at.cue & Role.Entity && NAMES_A_THING.test(at.argumentKey));
      return named && (isDescribed(at) || (!isCore(at) && endsPhrase(at.next))) ? MASK : undefined;
    },
  },
  {
    name: 'one of a kind of thing',
    example: ['Branch ‹total› is protected', MASK],
    counterExample: 'The ‹total› is protected',
    judge(at) {
      if (at.token.gap !== Gap.Space || at.afterMask || isCore(at) || VERB_FORM.test(at.word)) return undefined;
      if (previousIs(at, Role.Grammar | Role.Message | Role.Modifier)) return undefined;
      const isAnnounced = previousIs(at, Role.Entity | Role.Value) || followsRefusedKind(at);
      const endsHere = endsPhrase(at.next) || at.after.startsWith(' as ');
      return (isAnnounced && endsHere) || ((isAnnounced || at.index === 1) && isDescribed(at)) ? MASK : undefined;
    },
  },
  {
    name: 'the whole object of a preposition',
    example: ['Could not subscribe to ‹backup›', MASK],
    counterExample: 'Failed to ‹backup›',
    judge(at) {
      if (at.token.gap !== Gap.Space || !previousIs(at, Role.Preposition | Role.Naming)) return undefined;
      return !isCore(at) && !at.follows(INFINITIVE_BEFORE) && (endsPhrase(at.next) || isDescribed(at))
        ? MASK
        : undefined;
    },
  },
];

function isField(at: Cursor): boolean {
  const { text, token, word } = at;
  if (isSchemaPath(at) || DEMAND_AFTER.test(at.after) || at.follows(DEMAND_BEFORE)) return true;
  // This is how the field of a JSON body or of a validator's error is written.
  if (text.startsWith("field '") && at.index === 1) return true;
  const standsAsName =
    ((at.cue | at.topic) & Role.Name) !== 0 || at.first || SAID_OF_NAME.test(at.after) || token.has & Has.Quotes;
  return Boolean(standsAsName) && at.args?.hasKey(word) === true;
}

function isUncommon(at: Cursor): boolean {
  const { token, previous, word } = at;
  if (isErrorCode(word) || (token.has & Has.Digit && isCode(at)) || (at.cue & Role.Code && !isRefusal(at)))
    return false;
  // In the middle of a sentence, a capital marks a name: `Cannot rename Summary now`.
  const isMidSentence =
    token.gap === Gap.Space && previous?.has === Has.Lower && (at.next?.has ?? Has.Lower) !== CAPITALISED;
  if (token.has === CAPITALISED && isMidSentence && !isCore(at)) return true;
  if (word.length === 1) return false;
  if (COMPOUND.test(word)) return true;
  return (word.match(PARTS_OF_WORD) ?? []).some((part) => !isCommonWord(part));
}

function isFault({ word }: Cursor): boolean {
  return isFaultWord(word) || isErrorCode(word);
}

/** `ECONNRESET`, `not_found`. */
function isErrorCode(word: string): boolean {
  return isConstant(word) || (COMPOUND.test(word) && isPhrase(word));
}

function isCore(at: Cursor): boolean {
  return isBasic(at) || isErrorCode(at.word);
}

function isBasic({ token, word }: Cursor): boolean {
  return ((token.roles & CORE) !== 0 && word !== 'all') || TYPE.test(word) || isFaultWord(word);
}

function isRefusal({ clause }: Cursor): boolean {
  return (clause & Role.Rejects) !== 0;
}

/** Whether something is said of the token: `was banned`, `not found`, `expired`. */
function isDescribed({ next, after }: Cursor): boolean {
  if (next?.gap !== Gap.Space) return false;
  return (next.roles & (Role.Predicate | Role.Preposition)) === Role.Predicate || PAST_VERB.test(after);
}

/** Whether the word before the token is in the argument's name, as `sheet` is in `sheetName`. */
function isNamedByKey(at: Cursor): boolean {
  const label = previousWord(at);
  return label.length > 2 && at.argumentKey.length < 64 && at.argumentKey.toLowerCase().includes(label);
}

function previousWord({ text, previous }: Cursor): string {
  return previous ? text.slice(previous.start, previous.end).toLowerCase() : '';
}

/** `Unknown format total`, `Invalid sort order high`; but not `Could not find an exact match`. */
function followsRefusedKind(at: Cursor): boolean {
  const beforeKind = at.tokens[at.index - 2]?.roles ?? 0;
  return isRefusal(at) && !previousIs(at, Role.Rejects) && !(beforeKind & Role.Grammar);
}
