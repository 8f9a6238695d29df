import { ATTRIBUTE_KEYS as A } from '@x/otel-attributes';
import { createRegistry, type EvictionReason, type Registry } from '@x/registry';
import { judgeObservation, type IntegrityReason, type ObservationState, type ThrashSummary } from '@x/trackers';
import { Analyser } from './analyse/analyser.js';
import { guardedStore } from './analyse/guarded-store.js';
import { Instance } from './analyse/instance.js';
import type { Config } from './config.js';
import { guard, warnOnce } from './diagnostics.js';
import type { Instruments } from './emit/instruments.js';
import { addConnectionLabels } from './emit/labels.js';
import { currentProviders } from './emit/providers.js';
import { ObservedRequest } from './observed-request.js';
import { processState } from './process-state.js';
import type { Channel, Observed, Observer, Request } from './tap/record.js';
import type { Role } from './tap/sdk.js';

const newInstance = () => new Instance();

/** What one call of `instrumentMcpServer` or `instrumentMcpClient` sets up behind the tap. */
export class Pipeline implements Observer {
  readonly #config: Config;
  readonly #role: Role;
  readonly #analyser: Analyser;
  /** Without a key there is none, and the state is this pipeline's own. */
  readonly #keyed: { readonly registry: Registry; readonly key: string } | undefined;
  #own: Instance | undefined;

  constructor(config: Config, role: Role) {
    const { instanceKey: key, options } = config;
    this.#config = config;
    this.#role = role;
    this.#analyser = new Analyser(config);
    if (key === undefined || options.enabled === false) return;
    // A gateway's server and clients may all take their key from one variable. No key starts with a space.
    const registry = options.registry ?? (processState.registry ??= createRegistry());
    this.#keyed = { registry, key: role === 'client' ? ` ${key}` : key };
    guard('options.registry', () => this.#instance());
  }

  begin(request: Request): Observed {
    const providers = currentProviders();
    const subject = this.#analyser.open(request, this.#instance(), providers.names);
    return new ObservedRequest(this.#analyser, subject, providers);
  }

  sessionEnded(channel: Channel, protocolVersion: string | undefined, durationMs: number): void {
    const labels = addConnectionLabels({}, channel, protocolVersion, currentProviders().names);
    const name = `mcp.${this.#role}.session.duration` as const;
    guard('The meter provider', () => this.#instruments()?.record(name, durationMs / 1000, labels));
  }

  thrashSummary(): ThrashSummary {
    return this.#peek().ledger.summary(Date.now());
  }

  observationState(): ObservationState {
    const { store, loggerProvider } = this.#config.options;
    const { tally, memory } = this.#peek();
    const { tracer, logger } = currentProviders();
    const exporting = processState.exporters?.health();
    const reasons = new Set<IntegrityReason>();
    if (!(tracer ?? this.#instruments() ?? loggerProvider ?? logger)) reasons.add('no_provider');
    if (exporting === 'failing') reasons.add('export_failing');
    const trouble = (store ? guardedStore(store) : memory).trouble();
    if (trouble) reasons.add(trouble);
    if (this.#keyed?.registry.wasPushedOut(this.#keyed.key)) reasons.add('state_evicted');
    return judgeObservation(tally, [...reasons], exporting === 'ok');
  }

  /** It is looked up each time, which renews the key, and lets an evicted one start afresh. */
  #instance(): Instance {
    return this.#keyed
      ? this.#keyed.registry.use(this.#keyed.key, newInstance, this.#evicted)
      : (this.#own ??= newInstance());
  }

  /** Reading the state is no use of its key. */
  #peek(): Instance {
    return (
      ((this.#keyed ? this.#keyed.registry.peek(this.#keyed.key) : this.#own) as Instance | undefined) ?? newInstance()
    );
  }

  #instruments(): Instruments | undefined {
    return this.#config.options.enableMetrics === false ? undefined : currentProviders().instruments;
  }

  readonly #evicted = (reason: EvictionReason): void => {
    this.#instruments()?.count('mcp.registry.evictions', 1, { [A.EVICTION_REASON]: reason });
    if (reason !== 'cap') return;
    warnOnce(
      'OTEL_MCP_KEY_EVICTED',
      'The registry is full and dropped the state of an instanceKey. A key should name a server, not a request or ' +
        'a user; for more keys, pass registry: createRegistry({ maxKeys }).',
    );
  };
}
