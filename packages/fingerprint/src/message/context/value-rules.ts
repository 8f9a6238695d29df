import { Role } from '../tokens/roles.js';
import { asModule, asName, isFieldPath, isFileOrHost, isTerm } from '../tokens/spelling.js';
import { Has, LETTER, MASK } from '../tokens/token.js';
import { isCode } from './codes.js';
import { isPointer, isSchemaPath, SAID_OF_NAME } from './places.js';
import { KEEP, type ContextRule } from './rule.js';

/** A token with a digit, slash or symbol is masked, unless its place makes it a code or a name. */
export const VALUE_RULES: readonly ContextRule[] = [
  {
    name: 'a status or code',
    example: ['upstream answered ‹404›', KEEP],
    counterExample: 'User ‹404› not found',
    judge: (at) => ((at.token.has & Has.Digit || at.cue & Role.Code) && isCode(at) ? KEEP : undefined),
  },
  {
    name: 'a number',
    example: ['Bad field ‹_1›', MASK],
    counterExample: 'Bad field ‹line1›',
    judge: ({ token }) => (token.has & LETTER ? undefined : MASK),
  },
  {
    name: 'a module',
    example: ['Cannot load module ‹/srv/lib/sharp›', 'sharp'],
    counterExample: 'Cannot load module ‹sha256›',
    judge: (at) =>
      at.cue & Role.Module && at.token.has & (Has.Slash | Has.Symbol) ? (asModule(at.word) ?? MASK) : undefined,
  },
  {
    name: 'an address',
    example: ['Bad field ‹::line2›', MASK],
    counterExample: 'Bad field ‹line2›',
    judge: ({ token }) => (token.has & Has.Colon ? MASK : undefined),
  },
  {
    name: 'a technical term',
    example: ['Unsupported digest ‹sha256›', KEEP],
    counterExample: 'No such bucket ‹s3›',
    judge: (at) => (isTerm(at.word) && !(at.cue & Role.Entity) ? KEEP : undefined),
  },
  {
    name: 'a JSON pointer',
    example: ['Wrong type at ‹#/age›', KEEP],
    counterExample: '‹/srv/age›: Disk full',
    judge(at) {
      if (!(at.token.has & Has.Slash)) return undefined;
      const isField = (SAID_OF_NAME.test(at.after) || isPointer(at)) && !isFileOrHost(at.word);
      return isField ? (asName(at.word) ?? MASK) : MASK;
    },
  },
  {
    name: 'a name with a digit',
    example: ['column ‹address2› does not exist', KEEP],
    counterExample: 'user ‹ana2› does not exist',
    judge: (at) =>
      (at.cue & Role.Name || isSchemaPath(at)) && !(at.token.has & Has.Dash) ? asName(at.word) : undefined,
  },
  {
    name: 'a path to a field, with an index',
    example: ['Check ‹items.3.sku›', 'items.sku'],
    counterExample: 'Check ‹items.sku›',
    judge: (at) => (at.token.has & Has.Dot && isFieldPath(at.word) ? asName(at.word) : undefined),
  },
];
