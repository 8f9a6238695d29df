import type { Cursor } from './cursor.js';
import { isEchoed } from './echoes.js';
import { Gap, Has, MASK } from './tokens.js';
import { pluralOf, Role } from './vocabulary.js';

const COMPOUND = Has.Underscore | Has.Dash | Has.Dot | Has.Colon;

/** What a word becomes. Words stay, but for the parts of a date or quantity and what is echoed from the input. */
export function judgeWord(at: Cursor): string | undefined {
  const { token } = at;
  const { roles } = token;
  if (roles & (Role.Date | Role.Unit | Role.Counted) && !(token.has & COMPOUND)) {
    const afterNumber = at.afterMask && token.gap === Gap.Space;
    if (roles & Role.Unit && afterNumber) return MASK;
    if (roles & Role.Date && isInDate(at, afterNumber)) return MASK;
    if (roles & Role.Counted && afterNumber && token.has === Has.Lower && at.next?.gap !== Gap.Equals)
      return pluralOf(at.word);
  }
  return roles & Role.Address || isEchoed(at) ? MASK : undefined;
}

function isInDate({ token, next }: Cursor, afterNumber: boolean): boolean {
  if (!(token.has & Has.Upper)) return afterNumber && token.end - token.start === 2;
  return afterNumber || (next !== undefined && (next.has & (Has.Digit | Has.Mask) || next.roles & Role.Date) !== 0);
}
