import type { Chain, Failure, Link } from './failure.js';

import { maskText, MAX_BUDGET, settle } from './message/normalize.js';

/** A failure as normalised text. */
export interface Description {
  /** The error, then each cause after ` <- `. */
  readonly message: string;
  /** The root cause alone. */
  readonly cause: string;
}

/** The characters that are scanned for all the errors of one failure together. */
const FAILURE_BUDGET = 1536;
/** Classes that say how a failure was delivered, not what it was. */
const CARRIERS = new Set(['Error', 'Object', 'String', 'MCPToolError', 'ProtocolError']);

/** The failure with the text of each of its errors masked. */
export function maskFailure({ chain, members }: Failure): Failure {
  const links = members.reduce((count, member) => count + member.length, chain.length);
  const budget = Math.min(MAX_BUDGET, Math.floor(FAILURE_BUDGET / links));
  return { chain: maskChain(chain, budget), members: members.map((member) => maskChain(member, budget)) };
}

function maskChain(chain: Chain, budget: number): Chain {
  const masked = chain.map(({ errorClass, text, code, status }) => ({
    errorClass,
    text: maskText(text, budget),
    code,
    status,
  }));
  return masked as [Link, ...Link[]];
}

/** Folds the errors of a masked failure into one text. */
export function describeFailure({ chain, members }: Failure): Description {
  const outer = describeChain(chain);
  if (members.length === 0) return outer;

  // How many members failed alike, and in which order, is incidental.
  const parts = members.map(describeChain);
  const news = distinct(parts.map((part) => part.message)).filter((part) => !outer.message.includes(part));
  return {
    message: news.length > 0 ? fold(outer.message, news.join(' & ')) : outer.message,
    cause: distinct(parts.map((part) => part.cause)).join(' & '),
  };
}

function describeChain(chain: Chain): Description {
  let message = '';
  let cause = '';
  for (const link of chain) {
    const text = describeLink(link);
    cause = withClass(link.errorClass, text);
    if (link === chain[0]) message = text;
    else if (!message.endsWith(cause)) message = fold(message, cause);
  }
  return { message, cause };
}

function describeLink({ text, code, status }: Link): string {
  return withDetail(withDetail(settle(text), 'code', code), 'status', status);
}

function withDetail(message: string, label: string, value: string): string {
  if (!value || message.includes(value)) return message;
  const detail = settle(`(${label} ${value})`);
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
