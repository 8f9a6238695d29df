import { check } from '@x/registry';
import type { ObservationState, ThrashSummary } from '@x/trackers';
import { resolveConfig, type Config } from './config.js';
import { guard } from './diagnostics.js';
import { Monitor } from './monitor.js';
import type { InstrumentOptions } from './options.js';
import type { Side } from './record.js';
import { EndpointTap } from './tap/sdk/endpoint-tap.js';
import { serverInfoOf } from './tap/sdk/private-members.js';
import { isEndpoint, isTransport, type Endpoint, type Transport } from './tap/sdk/public-members.js';
import { tapBareTransport } from './tap/sdk/bare-transport.js';
import { OWN_MONITOR } from './tap/sdk/transport.js';

/** What instrumenting adds to a server or client. Under an `instanceKey`, both cover all that share the key. */
export interface Instrumented {
  /** The retry loops that this process has seen. */
  getThrashSummary(): ThrashSummary;
  /** How tool calls ended, and whether telemetry is being lost. */
  getObservationState(): ObservationState;
}

interface Installation {
  readonly monitor: Monitor;
  readonly tap: EndpointTap | undefined;
  /** It was made by `register`, and gives way to the host's own call. */
  readonly implicit: boolean;
}

// Kept on the endpoint, where the ESM and the CJS build both find it.
const INSTALLATION = Symbol.for('@x/mcp-instrument/installation/2');
type Marked = Endpoint & { [INSTALLATION]?: Installation };

function endpointOf(target: unknown, role: Side): Marked | undefined {
  const inner = role === 'server' ? (target as { server?: unknown } | null | undefined)?.server : undefined;
  return isEndpoint(target, role) ? target : isEndpoint(inner, role) ? inner : undefined;
}

function install(target: object, endpoint: Marked, role: Side, config: () => Config, implicit: boolean): Installation {
  let installation = endpoint[INSTALLATION];
  if (!installation || (installation.implicit && !implicit)) {
    const resolved = config();
    const monitor = new Monitor(resolved, role);
    const observer = resolved.options.enabled === false ? undefined : monitor;
    const tap = installation?.tap ?? (observer && new EndpointTap(endpoint, role));
    if (tap) tap.observer = observer;
    installation = endpoint[INSTALLATION] = { monitor, tap, implicit };
  }
  if (target !== endpoint) installation.tap?.adopt(target);
  return installation;
}

function instrument<T extends object>(target: T, role: Side, options: unknown): T & Instrumented {
  const endpoint = endpointOf(target, role);
  if (!endpoint) {
    const expected = role === 'server' ? 'an McpServer or Server' : 'a Client';
    throw new TypeError(`${role} must be ${expected} from an MCP TypeScript SDK.`);
  }
  const { monitor } = install(target, endpoint, role, () => resolveConfig(options), false);
  return withReaders(target, monitor);
}

function withReaders<T extends object>(target: T, monitor: Monitor): T & Instrumented {
  const instrumented = target as T & Instrumented;
  instrumented.getThrashSummary = () => monitor.thrashSummary();
  instrumented.getObservationState = () => monitor.observationState();
  return instrumented;
}

/**
 * Gives an `McpServer` or `Server` of either SDK spans, metrics, log events and the trackers.
 * It may be called at any point in set-up; a second call changes nothing.
 * @throws TypeError for a wrong option, or an object that is no server.
 */
export function instrumentMcpServer<T extends object>(server: T, options: InstrumentOptions = {}): T & Instrumented {
  return instrument(server, 'server', options);
}

/**
 * The same for a `Client`, with CLIENT spans. It puts trace context into each request's `_meta`.
 * @throws TypeError for a wrong option, or an object that is no client.
 */
export function instrumentMcpClient<T extends object>(client: T, options: InstrumentOptions = {}): T & Instrumented {
  return instrument(client, 'client', options);
}

/**
 * The same for a transport whose owner is no SDK object, such as the Vercel AI SDK's client. Call it before the owner
 * connects. Only messages are seen, so a thrown error needs `recordError`.
 * @throws TypeError for a wrong option, or an object that is no transport.
 */
export function instrumentMcpTransport<T extends object>(
  transport: T,
  options: InstrumentOptions & { role: 'server' | 'client' },
): T & Instrumented {
  if (!isTransport(transport)) throw new TypeError('transport must be an MCP transport, with start, send and close.');
  const { role, ...rest } = { ...options };
  check.oneOf('server', 'client')(role, 'options.role');
  const marked = transport as T & { [OWN_MONITOR]?: Monitor };
  if (!marked[OWN_MONITOR]) {
    const observer = new Monitor(resolveConfig(rest), role);
    Object.defineProperty(transport, OWN_MONITOR, { value: observer });
    if (rest.enabled !== false) tapBareTransport(transport, { role, observer });
    return withReaders(transport, observer);
  }
  return withReaders(transport, marked[OWN_MONITOR]);
}

/** For `register`: instruments a server that is about to connect, unless the host has. */
export function instrumentAtConnect(server: object, options: InstrumentOptions, transport?: object): void {
  guard('Instrumenting a server', () => {
    const endpoint = endpointOf(server, 'server');
    if (!endpoint) return;
    const isNew = !endpoint[INSTALLATION];
    const { tap } = install(
      server,
      endpoint,
      'server',
      () => resolveConfig(options, serverInfoOf(endpoint)?.name),
      true,
    );
    // `connect` is running already, so the wrapper that `install` has just put on it misses this call.
    if (isNew && transport) tap?.watch(transport as Transport);
  });
}
