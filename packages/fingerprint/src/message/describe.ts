import type { Arguments } from '../read/arguments.js';
import type { Chain, ErrorFacts, ErrorTree } from '../read/errors.js';
import { maskText, MAX_BUDGET, settle } from './normalize.js';

/** A failure as normalised text. */
export interface Description {
  /** The error, then each cause after ` <- `. */
  readonly message: string;
  /** The root cause alone. */
  readonly cause: string;
}

/** The characters scanned for each error of an aggregate. It is fixed, since how many members failed is incidental. */
const AGGREGATE_BUDGET = 128;
/** Classes that say how a failure was delivered, not what it was. */
const CARRIERS = new Set(['Error', 'Object', 'String', 'MCPToolError', 'ProtocolError']);

/** The failure with the text of each of its errors masked. */
export function maskErrors({ chain, members }: ErrorTree, args: Arguments | undefined): ErrorTree {
  const budget = budgetOf(chain, members);
  const masked: [ErrorFacts, ...ErrorFacts[]] = [maskError(chain[0], budget, args)];
  if (chain.length > 1) for (const cause of chain.slice(1)) masked.push(maskError(cause, budget, args));
  return {
    chain: masked,
    members: members.length > 0 ? members.map((member) => maskError(member, budget, args)) : members,
  };
}

/** How many characters are scanned in each error. */
function budgetOf(chain: Chain, members: readonly ErrorFacts[]): number {
  return members.length > 0 ? AGGREGATE_BUDGET : Math.floor(MAX_BUDGET / chain.length);
}

function maskError(
  { errorClass, text, code, status }: ErrorFacts,
  budget: number,
  args: Arguments | undefined,
): ErrorFacts {
  return { errorClass, text: maskText(text, budget, args), code, status };
}

/** Folds the errors of a masked failure into one text. */
export function describeErrors({ chain, members }: ErrorTree): Description {
  const budget = budgetOf(chain, members);
  const outer = describeChain(chain, budget);
  if (members.length === 0) return outer;

  // How many members failed alike, and in which order, is incidental.
  const causes = [
    ...new Set(members.map((member) => withClass(member.errorClass, describeError(member, budget)))),
  ].sort();
  const unsaid = causes.filter((cause) => !outer.message.includes(cause));
  return {
    message: unsaid.length > 0 ? fold(outer.message, unsaid.join(' & ')) : outer.message,
    cause: causes.join(' & '),
  };
}

function describeChain(chain: Chain, budget: number): Description {
  let message = '';
  let cause = '';
  for (const error of chain) {
    const text = describeError(error, budget);
    cause = withClass(error.errorClass, text);
    if (error === chain[0]) message = text;
    else if (!message.endsWith(cause)) message = fold(message, cause);
  }
  return { message, cause };
}

/** The text of an error, and its code and status where the text does not give them. */
function describeError({ text, code, status }: ErrorFacts, budget: number): string {
  const message = settle(text, budget);
  let details = '';
  if (code && !mentions(message, code)) details += ` (code ${code})`;
  if (status && !mentions(message, status)) details += ` (status ${status})`;
  return details ? `${message} ${settle(details)}`.trimStart() : message;
}

function mentions(message: string, code: string): boolean {
  const at = message.indexOf(code);
  return at >= 0 && !/\w/.test(message.charAt(at - 1) + message.charAt(at + code.length));
}

/** Spells an error as `String(err)` does, so that it reads the same thrown and returned as text. */
function withClass(errorClass: string, text: string): string {
  if (CARRIERS.has(errorClass)) return text.startsWith('Error: ') ? text.slice('Error: '.length) : text;
  return text ? `${errorClass}: ${text}` : errorClass;
}

function fold(message: string, cause: string): string {
  return message ? `${message} <- ${cause}` : cause;
}
