import { after, follows, isCode } from './codes.js';
import { isLookedUp, KEEPS_VALUE, SAID_OF_NAME, type Cursor } from './cursor.js';
import { asModule, asName, isFileOrHost } from './shapes.js';
import { Gap, Has, MASK } from './tokens.js';
import { Role } from './vocabulary.js';

const SAID_OF_VALUE =
  /^ (?:is not (?:an? (?!function|constructor|required)|valid|of type|one of|in )|is (?:an )?invalid \w|is too |does(?: not|n't) (?:match|exist|appear|look|seem)|(?:is )?already|(?:was )?not found)/;
/** The arguments of a command line are values, unlike those of a function. */
const OPERAND_BEFORE = /(?<=(?:ambiguous|: invalid|Unexpected|' ) ?argument )/y;
const PATH_BEFORE = /(?<=\bat path: )/y;
const COMMAND = /\bcommand\b[^[]{0,8}\[/i;
const PUNCTUATION = /^[!-/:-@[-`{-~]$/;
const PROPER_NOUN = /^[A-Z][a-z]+$/;

/** What quoted text becomes. It is a value, unless it is spelled like a name and stands where names do. */
export function judgeQuoted(at: Cursor): string | undefined {
  const { text, token, cue } = at;
  const inner = text.slice(token.start + 1, token.end - 1);
  const labelled = (at.gap & (Gap.Colon | Gap.Equals)) !== 0;
  // The sign that a parser met or wanted.
  if (inner.length === 1 && PUNCTUATION.test(inner) && !labelled && !(cue & Role.Entity)) return undefined;
  if (cue & Role.Code && isCode(inner, at)) return undefined;

  const announcer = labelled ? at.subject & ~Role.Introduces : cue;
  let name: string | undefined;
  if (announcer & Role.Module) name = asModule(inner);
  else if (standsAsName(at, inner, announcer, labelled)) name = asName(inner);
  if (name === inner) return undefined;
  if (name === undefined) at.quotedValue = inner;
  return name === undefined ? MASK : `${text.charAt(token.start)}${name}${text.charAt(token.end - 1)}`;
}

function standsAsName(at: Cursor, inner: string, announcer: number, labelled: boolean): boolean {
  const { next, previous } = at;
  if (labelled && announcer & Role.Setting && at.clause & Role.Rejects) return false;
  if (labelled && follows(at, PATH_BEFORE)) return !isFileOrHost(inner) && !inner.includes('/');
  if (announcer & Role.Stored && (isLookedUp(at) || SAID_OF_VALUE.test(after(at)))) return false;
  if (announcer & Role.Name) return (!inner.includes('/') || !isFileOrHost(inner)) && !follows(at, OPERAND_BEFORE);
  if (announcer & (Role.Entity | Role.Value)) return false;

  const rest = after(at);
  if (SAID_OF_VALUE.test(rest)) return false;
  if (SAID_OF_NAME.test(rest)) return true;
  if (inner.includes('/') || isFileOrHost(inner)) return false;
  if (next?.gap === Gap.Space && next.roles & Role.Names) return true;
  // The items of a list are all names or all values, unless they are a command and its arguments.
  if (!labelled && at.token.gap !== (Gap.Close | Gap.Space) && previous && previous.has & (Has.Quotes | Has.Mask))
    return !at.afterMask && !COMMAND.test(at.text);
  // `login of 'ana'`, unlike `value of 'size'`.
  if (announcer & Role.Introduces) return !PROPER_NOUN.test(inner) && !(at.subject & Role.Entity);
  return at.first || (announcer & KEEPS_VALUE) !== 0;
}
