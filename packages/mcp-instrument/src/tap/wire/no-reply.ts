// The endings that no reply shows.
import { isObject, type JsonObject } from '../../json.js';
import { now } from './clock.js';
import type { Ending } from './exchange.js';
import { FAILURES } from './failure-kinds.js';

const TIMED_OUT = { code: -32001, message: 'Request timed out' };

/** The errors in which the SDKs' HTTP clients leave the status out. */
const STATUS_BY_CLASS = new Map([
  ['UnauthorizedError', 401],
  ['InsufficientScopeError', 403],
]);

/** Whether the reason for giving up on a request is that it took too long. */
export const saysTimeout = (reason: unknown): boolean =>
  typeof reason === 'string' && /\btimed? ?out|deadline exceeded/i.test(reason.slice(0, 200));

export const cancelled = (): Ending => ({ outcome: 'cancelled', endTick: now() });

/** We sent the request, and gave up waiting. */
export const timedOut = (): Ending => ({
  outcome: 'error',
  endTick: now(),
  evidence: { kind: FAILURES.unsent, value: TIMED_OUT },
  errorType: 'timeout',
});

/** The reply looked like a success, but our own client refused it. */
export const rejected = (error: unknown, { endTick, result }: Ending): Ending => ({
  outcome: 'error',
  endTick,
  result,
  evidence: { kind: FAILURES.badResult, value: error },
  errorType: 'invalid_result',
});

/** The status with which an HTTP server refused a request, wherever the SDK's error keeps it. */
function httpStatusOf(error: unknown): number | undefined {
  if (!isObject(error)) return undefined;
  const inText = typeof error.message === 'string' && /^[^:]{0,80}\(HTTP (\d{3})\)/.exec(error.message)?.[1];
  const className = (error.constructor as { name?: string } | undefined)?.name ?? '';
  const candidates = [error.status, error.statusCode, error.code, Number(inText), STATUS_BY_CLASS.get(className)];
  return candidates.find((it): it is number => Number.isInteger(it) && Number(it) >= 300 && Number(it) < 600);
}

/** The request, or its reply, could not be sent. */
export function unsent(error: unknown, endTick: number, result?: JsonObject): Ending {
  const errorType = String(httpStatusOf(error) ?? '_OTHER');
  return { outcome: 'error', endTick, result, evidence: { kind: FAILURES.unsent, value: error }, errorType };
}

/** The handler threw something that the SDK cannot turn into a reply. */
export function unanswerable(error: unknown, endTick: number): Ending {
  return { outcome: 'error', endTick, evidence: { kind: FAILURES.threw, value: error }, errorType: '_OTHER' };
}
