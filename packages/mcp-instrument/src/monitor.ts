import { ATTRIBUTE_KEYS as A } from '@x/otel-attributes';
import { createRegistry, type EvictionReason, type Registry } from '@x/registry';
import { observationStateOf, thrashSummaryOf } from '@x/trackers';
import type { IntegrityReason, ObservationState, ThrashSummary } from '@x/trackers';
import { Analyser } from './analyse/analyser.js';
import { Instance } from './analyse/instance.js';
import { noteKeylessServer } from './analyse/keyless.js';
import { Names } from './analyse/names.js';
import { connectionFacts } from './analyse/request-facts.js';
import type { Config } from './config.js';
import { guard, warnOnce } from './diagnostics.js';
import { MonitoredRequest } from './monitored-request.js';
import { processState } from './process-state.js';
import type { Notice, Side, Sink } from './record.js';
import { JournalSink } from './sinks/journal/journal-sink.js';
import { FindingSink } from './sinks/on-finding.js';
import type { Instruments } from './sinks/otel/instruments.js';
import { countSession, measureSession } from './sinks/otel/metrics.js';
import { signalNotice } from './sinks/otel/notice.js';
import { currentProviders, type Providers } from './sinks/otel/providers.js';
import type { Catalog } from './tap/wire/catalog.js';
import type { Observed, Observer, TransportTraits, WireRequest } from './tap/wire/exchange.js';

const newInstance = () => new Instance();

let labels: { readonly instruments: Instruments | undefined; readonly names: Names } | undefined;

/** The caps on labels protect one meter provider's series, so they start afresh with a new provider. */
function namesFor({ instruments }: Providers): Names {
  if (!labels || labels.instruments !== instruments) labels = { instruments, names: new Names() };
  return labels.names;
}

function warnOfEviction(reason: EvictionReason): void {
  if (reason !== 'cap') return;
  warnOnce(
    'OTEL_MCP_KEY_EVICTED',
    'The registry is full and dropped the state of an instanceKey. A key should name a server, not a request or ' +
      'a user; for more keys, pass registry: createRegistry({ maxKeys }).',
  );
}

function countEviction(reason: EvictionReason): void {
  currentProviders().instruments?.count('mcp.registry.evictions', 1, { [A.EVICTION_REASON]: reason });
  warnOfEviction(reason);
}

/** What one server or client reports to. It joins a source to analyse and the sinks, and answers for the state. */
export class Monitor implements Observer {
  readonly #config: Config;
  readonly #role: Side;
  readonly #sinks: Sink[] = [];
  /** Without a key there is none, and the state is this monitor's own. */
  readonly #keyed: { readonly registry: Registry; readonly key: string } | undefined;
  #own: Instance | undefined;
  #sawHttp = false;

  /** Only the command gives a `serverName`. It is what the journal calls a server that has not named itself. */
  constructor(config: Config, role: Side, serverName?: string) {
    const { instanceKey: key, options } = config;
    this.#config = config;
    this.#role = role;
    if (options.enabled === false) return;
    const { journal } = config;
    if (options.onFinding) this.#sinks.push(new FindingSink(options.onFinding));
    if (journal) guard('The journal', () => this.#sinks.push(new JournalSink(journal, serverName)));
    if (key === undefined) return;
    const registry = options.registry ?? (processState.registry ??= createRegistry());
    // A gateway's server and clients may take one key from the environment. Keys are trimmed, so a space parts them.
    this.#keyed = { registry, key: role === 'client' ? ` ${key}` : key };
    guard('options.registry', () => this.#instance());
  }

  catalogOf(side: Side, serverName: string | undefined): Catalog {
    return this.#instance().catalogOf({ side, serverName });
  }

  begin(request: WireRequest): Observed {
    if (!this.#keyed && !this.#sawHttp && request.transport.kind === 'http') {
      this.#sawHttp = true;
      if (!request.transport.singlePeer && request.sessionId === undefined) noteKeylessServer(request.serverName);
    }
    const providers = currentProviders();
    const analyser = new Analyser(this.#config, request, this.#instance(), namesFor(providers));
    return new MonitoredRequest(analyser, providers, this.#config.options, this.#sinks);
  }

  sessionStarted(transport: TransportTraits): ReturnType<Observer['sessionStarted']> {
    const side = this.#role;
    const counting = side === 'server' ? this.#instruments() : undefined;
    if (counting) countSession(counting, transport.kind, 1);
    return (protocolVersion, durationMs) => {
      if (counting) countSession(counting, transport.kind, -1);
      const instruments = this.#instruments();
      if (!instruments) return;
      const connection = connectionFacts(transport, protocolVersion, namesFor(currentProviders()));
      guard('The meter provider', () => measureSession(instruments, { side, connection, durationMs }));
    };
  }

  /** Gives the sinks a finding that belongs to no request. */
  notice(notice: Notice): void {
    guard('Recording a finding', () => signalNotice(notice, currentProviders(), this.#config.options));
    for (const sink of [...this.#sinks, ...processState.sinks])
      guard('Recording a finding', () => sink.notice?.(notice));
  }

  /** Tells the sinks that a server in another process has ended unasked, and not well. */
  crashed(exitCode: number): void {
    for (const sink of this.#sinks) sink.crashed?.({ exitCode, uncaught: undefined });
  }

  thrashSummary(): ThrashSummary {
    return thrashSummaryOf(this.#peek().trackerState(undefined), Date.now());
  }

  observationState(): ObservationState {
    const instance = this.#peek();
    const state = instance.trackerState(this.#config.options.store);
    const { tracer, logger = this.#config.options.loggerProvider } = currentProviders();
    const exporting = processState.exporters?.health();
    const reasons = new Set<IntegrityReason>();
    if (!tracer && !logger && !this.#instruments() && processState.sinks.size === 0) reasons.add('no_provider');
    if (exporting === 'failing') reasons.add('export_failing');
    const trouble = state.store.trouble();
    if (trouble) reasons.add(trouble);
    if (instance.lostTasks || this.#keyed?.registry.wasPushedOut(this.#keyed.key)) reasons.add('state_evicted');
    if (processState.sdkUnsupported) reasons.add('sdk_unsupported');
    return observationStateOf(state, [...reasons], exporting === 'ok');
  }

  /** Looked up for each request, which renews the key, and lets an evicted one start afresh. */
  #instance(): Instance {
    if (!this.#keyed) return (this.#own ??= newInstance());
    const onEvict = this.#config.options.enableMetrics === false ? warnOfEviction : countEviction;
    return this.#keyed.registry.use(this.#keyed.key, newInstance, onEvict);
  }

  /** Gives the state without renewing its key. */
  #peek(): Instance {
    const instance = (this.#keyed ? this.#keyed.registry.peek(this.#keyed.key) : this.#own) as Instance | undefined;
    return instance ?? newInstance();
  }

  #instruments(): Instruments | undefined {
    return this.#config.options.enableMetrics === false ? undefined : currentProviders().instruments;
  }
}
