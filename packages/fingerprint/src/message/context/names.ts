// Proper names that are more than a run of capitalised words.
import { isCommonWord } from '../tokens/english.js';
import { Role } from '../tokens/roles.js';
import { CAPITALISED, Gap, Has } from '../tokens/token.js';
import { rolesOfWord } from '../tokens/vocabulary.js';
import type { Cursor } from './cursor.js';
import { isProse, take } from './extent.js';

const PARTICLE = /^(?:al|bin|da|das|de|del|della|den|der|di|do|dos|du|el|la|le|van|von)$/;
const TITLE_BEFORE = /(?<=\b(?:St|Ste|Mt|Ft|Dr|Mr|Mrs|Ms|Prof)\. )/y;
const DAY = /^(?:Today|Tomorrow|Yesterday)$/;
const POSSESSIVE = /^((?:\p{Lu}')?\p{Lu}\p{Ll}+)'s$/u;
/** What a person has. Of anything else, the owner is as likely a product, as in `Reddit's feed`. */
const BELONGING =
  /^ (?:calendar|account|profile|inbox|mailbox|drive|schedule|availability|subscription|password|permission|access|address|phone|e-?mail|card|approval|order|invoice|booking|folder|file|task|team|manager|role|session|token)s?\b/;

/** Whether a masked name goes on here, after a title or with a particle: `St. Louis`, `Rio de Janeiro`. */
export function resumesName(at: Cursor): boolean {
  const { token, previous, tokens, index } = at;
  if (!at.afterMask || previous?.has !== CAPITALISED) return false;
  if (token.has === CAPITALISED) return at.follows(TITLE_BEFORE) && !isProse(at, token, true);
  let end = index;
  for (let part = tokens[end]; part?.gap === Gap.Space && end <= index + 2; part = tokens[++end]) {
    if (part.has === CAPITALISED) return take(at, end + 1);
    if (part.has !== Has.Lower || !PARTICLE.test(at.text.slice(part.start, part.end))) break;
  }
  return false;
}

/** Whether the owner of something is named here: `Priya's calendar`, `Mary Jane's calendar`. */
export function namesOwner(at: Cursor): boolean {
  const { token, next, text, index } = at;
  const isFirstName = token.has === CAPITALISED && next?.gap === Gap.Space && text[next.end - 2] === "'";
  const last = isFirstName ? next : token;
  if (text[last.end - 2] !== "'") return false;
  const name = POSSESSIVE.exec(text.slice(last.start, last.end))?.[1];
  if (name === undefined || !isPersonal(name) || (isFirstName && !isPersonal(at.word))) return false;
  const end = index + (isFirstName ? 2 : 1);
  return BELONGING.test(at.textAfter(end)) && take(at, end);
}

function isPersonal(word: string): boolean {
  return !isCommonWord(word) && !(rolesOfWord(word) & (Role.Modifier | Role.Date)) && !DAY.test(word);
}
