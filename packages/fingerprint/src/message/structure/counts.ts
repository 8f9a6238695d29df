// `1 open file is` and `2 open files are` must read the same once their numbers are masked.
import { Role } from '../tokens/roles.js';
import { MASK } from '../tokens/token.js';
import { pluralOf, rolesOfWord } from '../tokens/vocabulary.js';

const NOUNS = `argument attempt character column conflict document element entry error failure field file issue item job
  key line match message node object page parameter problem property record request result row task test token user
  value violation warning`;
/** A count of one, and the words after it. Elsewhere a 1 may be an id, `worker 1 lost connection`, or a fixed bound. */
const ONE_AND_WORDS =
  /1 (?<=(?:^|[:,;.] |\(|\b(?:[Ff]ound|[Ee]ncountered|has|have|had|with|after|contains|got|and|are|were) )1 )(?!validation )([a-z][^\d\n]{0,80})/gm;
const ADJECTIVES = '^((?:[a-z]+ ){0,2}?)';
/** A word that is not spelled like a plural, a participle or an adverb. */
const SINGULAR_NOUN = '[a-z]{2,}(?<![^s]s|ed|ly|more)';
const VERB = String.raw` (is|was|has|does)\b`;
/** A verb in the past. Unlike an adjective, no noun follows it. */
const PAST_VERB = String.raw` [a-z]{2,}ed(?:$|[^\w ]| (?:to|with|in|on|for|at|by|after|because|due|while|out)\b)`;
/** The noun is the word before the verb. Without a verb, it has to be a listed one. */
const COUNTED_THINGS = [
  new RegExp(`${ADJECTIVES}(${SINGULAR_NOUN})(?:${VERB}|(?=${PAST_VERB}))`),
  new RegExp(String.raw`${ADJECTIVES}(${NOUNS.split(/\s+/).join('|')})\b(?![(=_-])(?:${VERB})?`),
];
/** These are grammar in `name is required`, but not in `1 required object`. */
const ALSO_IN_THINGS = /^(?:required|missing|object)$/;
const COUNTS_ONE = /1 (?<!\w1 )(?!validation )[a-z]/;
const THERE_IS_ONE = /([Tt]here )(is|was)(?= 1 )/;
const PLURAL_VERBS: Readonly<Record<string, string>> = { is: 'are', was: 'were', has: 'have', does: 'do' };

const VALIDATION_ERRORS = `${MASK} validation errors`;
/** More text after Pydantic's first issue, once repeats are dropped. */
const SECOND_ISSUE = /input_type=\w+\](?: For further information visit <\*>)? (?!For further)/;

/** Puts whatever a text counts one of in the plural. */
export function inPlural(text: string): string {
  if (!COUNTS_ONE.test(text)) return text;
  return text
    .replace(THERE_IS_ONE, (_, there: string, verb: string) => there + (PLURAL_VERBS[verb] ?? verb))
    .replace(ONE_AND_WORDS, (_, words: string) => `1 ${withPluralNoun(words)}`);
}

function withPluralNoun(words: string): string {
  for (const pattern of COUNTED_THINGS) {
    const [phrase, adjectives = '', noun = '', verb] = pattern.exec(words) ?? [];
    if (!phrase || (adjectives + noun).split(' ').some(isNoPartOfThing)) continue;
    return `${adjectives}${pluralOf(noun)}${verb ? ` ${PLURAL_VERBS[verb] ?? verb}` : ''}${words.slice(phrase.length)}`;
  }
  return words;
}

function isNoPartOfThing(word: string): boolean {
  return (rolesOfWord(word) & (Role.Grammar | Role.Unit)) !== 0 && !ALSO_IN_THINGS.test(word);
}

/** Most calls have one validation error, so in masked text that count is singular, unless different issues follow. */
export function withOneValidationError(masked: string): string {
  if (!masked.includes(VALIDATION_ERRORS) || SECOND_ISSUE.test(masked)) return masked;
  return masked.replace(VALIDATION_ERRORS, VALIDATION_ERRORS.slice(0, -1));
}
