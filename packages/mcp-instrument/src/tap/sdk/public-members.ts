// The public members of the SDKs' objects that we use. No SDK is ever imported.
import type { AuthInfo } from '@x/trackers';
import type { Side } from '../../record.js';
import type { Message } from '../wire/exchange.js';

/** What a transport hands over beside a message: v1 has `requestInfo`, v2 has `request`. */
export interface MessageExtra {
  readonly authInfo?: AuthInfo;
  readonly requestInfo?: { readonly headers?: Readonly<Record<string, string | string[] | undefined>> };
  readonly request?: { readonly headers: Headers };
}

export interface SendOptions {
  /** Over modern HTTP, a client cancels a request by aborting this. */
  readonly requestSignal?: AbortSignal;
  /** The Vercel AI SDK aborts this when it stops waiting for the reply. */
  readonly signal?: AbortSignal;
}

export interface Transport {
  readonly sessionId?: string;
  start: () => unknown;
  close: Handler;
  send: (message: Message, options?: SendOptions) => unknown;
  onmessage?: (message: Message, extra?: MessageExtra) => unknown;
  onerror?: (error: unknown) => unknown;
  onclose?: () => unknown;
}

export type Handler = (...args: unknown[]) => unknown;

/** A low-level `Server`, or a `Client`. */
export interface Endpoint {
  readonly transport?: Transport;
  readonly fallbackRequestHandler?: Handler;
  connect: (transport: Transport, ...rest: unknown[]) => unknown;
  close: () => unknown;
  request?: Handler;
  callTool?: Handler;
  getClientCapabilities?(): unknown;
  getClientVersion?(): unknown;
  getNegotiatedProtocolVersion?(): string | undefined;
  getServerVersion?(): { readonly name?: string } | undefined;
}

/** The method that only this role's class has. */
const MARK: Record<Side, string> = { server: 'getClientCapabilities', client: 'getServerCapabilities' };

export function isEndpoint(value: unknown, role: Side): value is Endpoint {
  const members = value as Record<string, unknown> | null | undefined;
  return typeof members?.connect === 'function' && typeof members[MARK[role]] === 'function';
}

export function isTransport(value: unknown): value is Transport {
  const members = value as Record<string, unknown> | null | undefined;
  return ['start', 'send', 'close'].every((method) => typeof members?.[method] === 'function');
}

/** The last argument of a handler, as v1 and as v2 lay it out. */
type HandlerContext = { requestId?: unknown; signal?: object; mcpReq?: { id?: unknown; signal?: object } } | undefined;

export const signalOf = (context: unknown): object | undefined =>
  (context as HandlerContext)?.mcpReq?.signal ?? (context as HandlerContext)?.signal;

/** Early 1.x SDKs do not put the request's id in the context. */
export const requestIdOf = (context: unknown): unknown =>
  (context as HandlerContext)?.mcpReq?.id ?? (context as HandlerContext)?.requestId;
