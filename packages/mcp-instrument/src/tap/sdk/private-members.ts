// Everything that touches an SDK's private member. Each is feature-detected: without it we see less and say so.
import { warnOnce } from '../../diagnostics.js';
import { isObject } from '../../json.js';
import { processState } from '../../process-state.js';
import type { Side } from '../../record.js';
import type { TransportTraits } from '../wire/exchange.js';
import { BAGGAGE_ONLY } from './baggage.js';
import { HandlerWatch, outputErrors, type WatchFinder } from './handler-watch.js';
import type { Endpoint, Handler, Transport } from './public-members.js';

interface Registered {
  readonly enabled?: boolean;
  readonly inputSchema?: object;
  readonly outputSchema?: unknown;
  callback?: Handler;
}

/** An `McpServer`. */
export interface HighLevelServer {
  readonly _registeredTools?: Record<string, Registered>;
  readonly _registeredPrompts?: Record<string, Registered>;
  readonly tool?: unknown;
  readonly registerTool?: unknown;
  executeToolHandler?: Handler;
  validateToolOutput?: Handler;
}

interface PrivateEndpoint extends Endpoint {
  readonly _requestHandlers?: Map<string, Handler>;
  readonly _serverInfo?: { readonly name?: string };
  readonly _clientInfo?: unknown;
  _instrumentation?: unknown;
}

const watchedCallbacks = new WeakSet<Handler>();

/** The watches of an endpoint's open requests. */
export interface Watches extends WatchFinder {
  /** The watch of the request that the SDK is being handed right now. */
  delivering(): HandlerWatch | undefined;
}

/** Watches the handler that the SDK looks up while it is being handed a request. */
export function watchHandlers(endpoint: PrivateEndpoint, watches: Watches): void {
  const handlers = endpoint._requestHandlers;
  if (typeof handlers?.get !== 'function') {
    if (endpoint.getClientCapabilities) warnOfBlindness('_requestHandlers');
    return;
  }
  // eslint-disable-next-line @typescript-eslint/unbound-method -- It is called with its own map.
  const { get } = handlers;
  handlers.get = (method) => {
    const watch = watches.delivering();
    const handler = get.call(handlers, method) ?? (watch && endpoint.fallbackRequestHandler);
    return watch && handler ? HandlerWatch.around('handler', handler, watch) : handler;
  };
}

/** Keeps the errors that an `McpServer` turns into `isError` text. */
export function watchTools(server: HighLevelServer, watches: Watches): void {
  const { executeToolHandler, validateToolOutput } = server;
  if (executeToolHandler) server.executeToolHandler = HandlerWatch.around('tool', executeToolHandler, watches);
  else if (!server._registeredTools && (server.registerTool ?? server.tool)) warnOfBlindness('executeToolHandler');
  if (!validateToolOutput) return;
  server.validateToolOutput = function mcpInstrumentOutput(this: unknown, ...args) {
    const [tool, result] = args as [Registered | undefined, unknown];
    const checked = validateToolOutput.apply(this, args);
    if (tool?.outputSchema && isObject(result) && checked instanceof Promise) {
      checked.catch((error: unknown) => outputErrors.set(result, error));
    }
    return checked;
  };
}

/** Whether an `McpServer` offers a tool or prompt. */
export function offers(
  server: HighLevelServer,
  kind: 'tool' | 'prompt',
  name: string,
  watches: Watches,
): boolean | undefined {
  const registered = kind === 'tool' ? server._registeredTools : server._registeredPrompts;
  if (!registered) return undefined;
  const entry = Object.hasOwn(registered, name) ? registered[name] : undefined;
  if (!entry) return hasNone(registered) ? undefined : false;
  if (kind === 'tool' && !server.executeToolHandler) {
    // Early 1.x calls a tool's callback directly, and the host may replace it at any time.
    if (!entry.callback) warnOfBlindness('executeToolHandler');
    else if (!watchedCallbacks.has(entry.callback))
      watchedCallbacks.add((entry.callback = HandlerWatch.around('tool', entry.callback, watches)));
  }
  return entry.enabled !== false;
}

/** The zod or Standard Schema object that checks a tool's arguments. */
export const inputSchemaOf = ({ _registeredTools: tools }: HighLevelServer, name: string): object | undefined =>
  tools && Object.hasOwn(tools, name) ? tools[name]?.inputSchema : undefined;

function warnOfBlindness(member: string): void {
  processState.sdkUnsupported = true;
  warnOnce(
    'OTEL_MCP_SDK_UNSUPPORTED',
    `This MCP SDK lacks the private member ${member}, so an error that a tool throws is seen only as its reply, and ` +
      'gets another fingerprint. Upgrade @x/mcp-instrument, go back to an SDK version that its docs list, or call ' +
      'recordError(error) in the handler.',
    member,
  );
}

// An `McpServer` with nothing registered may still serve tools through handlers set on its inner server.
function hasNone(registered: object): boolean {
  for (const _ in registered) return false;
  return true;
}

export const hasHandler = (endpoint: PrivateEndpoint, method: string): boolean =>
  endpoint._requestHandlers?.has(method) ?? false;

export const serverInfoOf = (endpoint: PrivateEndpoint): { readonly name?: string } | undefined =>
  endpoint._serverInfo ?? endpoint.getServerVersion?.();

export const clientInfoOf = (endpoint: PrivateEndpoint): unknown =>
  endpoint._clientInfo ?? endpoint.getClientVersion?.();

/** Turns off v2's own tracing, which would double each span and record error text. Says whether it was on. */
export function muteBuiltInTracing(endpoint: PrivateEndpoint): boolean {
  if (endpoint._instrumentation === undefined) return false;
  endpoint._instrumentation = BAGGAGE_ONLY;
  return true;
}

/** Members that tell transports apart. Class names would not survive a minifier. */
const TRANSPORT_MARKS = [
  ['_stdin', 'stdio'],
  ['_serverParams', 'stdio'],
  ['_wire', 'stdio'],
  ['handleRequest', 'http'],
  ['handlePostMessage', 'http'],
  ['_responseMode', 'http'],
  ['_requestInit', 'http'],
] as const;

export function traitsOf(transport: Transport, role: Side): TransportTraits {
  const kind = TRANSPORT_MARKS.find(([member]) => member in transport)?.[1] ?? 'other';
  // An in-memory pair has one peer, although v2's declares a `sessionId`.
  const pairwise = kind === 'other' && (!('sessionId' in transport) || '_otherTransport' in transport);
  const { _url: url } = transport as { _url?: unknown };
  return {
    kind,
    singlePeer: role === 'client' || kind === 'stdio' || pairwise,
    url: kind === 'http' && url instanceof URL ? url : undefined,
  };
}

/** The input of a stdio server, whose end v1 does not report as a close. */
export const stdinOf = (transport: Transport): NodeJS.EventEmitter | undefined =>
  (transport as { _stdin?: NodeJS.EventEmitter })._stdin;
