import { Role } from '../tokens/roles.js';
import { isIdeographicComplaint } from '../tokens/spelling.js';
import { Gap, Has, MASK, VALUE_LIKE, type Token } from '../tokens/token.js';
import { isRefusable } from './guesses.js';
import { KEEPS_VALUE, previousIs } from './places.js';
import { KEEP, maskIf, type ContextRule } from './rule.js';

/** A run of a script without spaces is kept, unless it stands as a value in an English sentence. */
export const IDEOGRAPH_RULES: readonly ContextRule[] = [
  {
    name: 'a complaint in that script',
    example: ['Invalid user: ‹密码错误›', KEEP],
    counterExample: 'Invalid user: ‹张三›',
    judge: (at) => (isIdeographicComplaint(at.word) ? KEEP : undefined),
  },
  {
    name: 'the rest of a name in that script',
    example: ['No such city: 서울 ‹특별시›', MASK],
    counterExample: '주문 7 ‹취소›',
    judge: ({ afterMask, previous, token }) =>
      afterMask && previous?.has === Has.Ideograph && token.gap === Gap.Space ? MASK : undefined,
  },
  {
    name: 'a name in that script, after a colon',
    example: ['No such city: ‹東京›', MASK],
    counterExample: 'Failed to create order: ‹库存售罄›',
    judge(at) {
      const { token, previous, topic, clause } = at;
      if (!(token.gap & Gap.Colon) || !isLatinWord(previous)) return undefined;
      if (topic & Role.Outcome || (topic & KEEPS_VALUE && !(clause & Role.Rejects && isRefusable(topic, clause))))
        return KEEP;
      return maskIf(
        (clause & Role.Rejects) !== 0 || ((topic & Role.Entity) !== 0 && !(clause & (Role.Message | Role.BeforeVerb))),
      );
    },
  },
  {
    name: 'a name in that script, among English words',
    example: ['Meeting with ‹田中› failed', MASK],
    counterExample: 'token ‹刷新›',
    judge(at) {
      const { token, previous, next } = at;
      if (previous && !(token.gap === Gap.Space && isLatinWord(previous))) return undefined;
      const beforePredicate = next?.gap === Gap.Space && next.has === Has.Lower && (next.roles & Role.Grammar) !== 0;
      const isOfKind = at.clause & Role.Rejects && at.cue & Role.Entity;
      const isFile = previous && next?.gap === 0 && next.has & Has.Dot;
      return beforePredicate || isOfKind || isFile || previousIs(at, Role.Preposition) ? MASK : undefined;
    },
  },
];

function isLatinWord(token: Token | undefined): boolean {
  return token !== undefined && (token.has & Has.Lower) !== 0 && !(token.has & VALUE_LIKE);
}
