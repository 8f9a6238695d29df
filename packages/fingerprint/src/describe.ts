import type { Chain, Failure, Link } from './failure.js';
import { normalize } from './message/normalize.js';

/** A failure as normalised text. */
export interface Description {
  /** The error, then each cause after ` <- `. */
  readonly message: string;
  /** The root cause alone. */
  readonly cause: string;
}

/** Characters that may be scanned for one error, and for all the errors of a failure together. */
const LINK_BUDGET = 1024;
const FAILURE_BUDGET = 1536;
/** Classes that say how a failure was delivered, not what it was. */
const CARRIERS = new Set(['Error', 'Object', 'String', 'MCPToolError', 'ProtocolError']);

/** Normalises each error of a failure and folds them into one text. */
export function describeFailure({ chain, members }: Failure): Description {
  const links = members.reduce((count, member) => count + member.length, chain.length);
  const budget = Math.min(LINK_BUDGET, Math.floor(FAILURE_BUDGET / links));
  const outer = describeChain(chain, budget);
  if (members.length === 0) return outer;

  // How many members failed alike, and in which order, is incidental.
  const parts = members.map((member) => describeChain(member, budget));
  const news = distinct(parts.map((part) => part.message)).filter((part) => !outer.message.includes(part));
  return {
    message: news.length > 0 ? fold(outer.message, news.join(' & ')) : outer.message,
    cause: distinct(parts.map((part) => part.cause)).join(' & '),
  };
}

function describeChain(chain: Chain, budget: number): Description {
  let message = '';
  let cause = '';
  for (const link of chain) {
    const text = describeLink(link, budget);
    cause = withClass(link.errorClass, text);
    if (link === chain[0]) message = text;
    else if (!message.endsWith(cause)) message = fold(message, cause);
  }
  return { message, cause };
}

function describeLink({ text, code, status }: Link, budget: number): string {
  return withDetail(withDetail(normalize(text, budget), 'code', code), 'status', status);
}

function withDetail(message: string, label: string, value: string): string {
  if (!value || message.includes(value)) return message;
  const detail = normalize(`(${label} ${value})`, LINK_BUDGET);
  return message ? `${message} ${detail}` : detail;
}

/** Spells an error as `String(err)` does, so that it reads the same thrown and returned as text. */
function withClass(errorClass: string, text: string): string {
  if (CARRIERS.has(errorClass)) return text.startsWith('Error: ') ? text.slice('Error: '.length) : text;
  return text ? `${errorClass}: ${text}` : errorClass;
}

function fold(message: string, cause: string): string {
  return message ? `${message} <- ${cause}` : cause;
}

function distinct(texts: readonly string[]): string[] {
  return [...new Set(texts)].sort();
}
