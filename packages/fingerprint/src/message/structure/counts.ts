// `1 open file is` and `2 open files are` must read the same once their numbers are masked.
import { Role } from '../tokens/roles.js';
import { MASK } from '../tokens/token.js';
import { pluralOf, rolesOfWord } from '../tokens/vocabulary.js';

const NOUNS = `argument attempt character column conflict document element entry error failure field file issue item job
  key line match message node object page parameter problem property record request result row task test token user
  value violation warning`;
/** Elsewhere a 1 may be an id, `worker 1 lost connection`, or a fixed bound, `at least 1 item is required`. */
const ONE_THING = new RegExp(
  String.raw`1 (?<=(?:^|[:,;.] |\(|\b(?:[Ff]ound|[Ee]ncountered|has|have|had|with|after|contains|got|and|are|were) )1 )` +
    String.raw`(?!validation )((?:[a-z]+ ){0,2}?)(${NOUNS.split(/\s+/).join('|')})\b(?![(=_-])(?: (is|was|has|does)\b)?`,
  'gm',
);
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
    .replace(ONE_THING, (whole, adjectives: string, noun: string, verb?: string) => {
      if (adjectives.split(' ').some((word) => rolesOfWord(word) & (Role.Grammar | Role.Counted | Role.Unit)))
        return whole;
      return `1 ${adjectives}${pluralOf(noun)}${verb ? ` ${PLURAL_VERBS[verb] ?? verb}` : ''}`;
    });
}

/** Most calls have one validation error, so in masked text that count is singular, unless different issues follow. */
export function withOneValidationError(masked: string): string {
  if (!masked.includes(VALIDATION_ERRORS) || SECOND_ISSUE.test(masked)) return masked;
  return masked.replace(VALIDATION_ERRORS, VALIDATION_ERRORS.slice(0, -1));
}
