// Loaded only when export is on. The build makes it dist/sdk.*, with the OpenTelemetry SDK inlined.
import { defaultResource, resourceFromAttributes, type Resource } from '@opentelemetry/resources';
import { ATTR_SERVICE_INSTANCE_ID } from '@opentelemetry/semantic-conventions';
import { runtime } from '../../platform/runtime.js';
import { ConsoleSink } from '../../sinks/console/console-sink.js';
import { DISABLED, running, type Telemetry } from '../handle.js';
import type { Destination } from '../otlp/destination.js';
import type { Branding } from '../settings/branding.js';
import { readDestination } from '../settings/destination.js';
import { Environment } from '../settings/environment.js';
import { readResource } from '../settings/resource.js';
import { SIGNALS, type Signal } from '../settings/table.js';
import { hostProvides, provideContext, warnOfHostProvider } from './globals.js';
import { Health } from './health.js';
import { run } from './lifecycle.js';
import { startLogs } from './logs.js';
import { startMetrics } from './metrics.js';
import { startTraces } from './traces.js';

const START = { TRACES: startTraces, LOGS: startLogs, METRICS: startMetrics };

/** The signals that we can provide, each with its OTLP destination if it has one. */
function plan(env: Environment, health: Health) {
  const routes = new Map<Signal, Destination | undefined>();
  let toConsole = false;
  for (const signal of SIGNALS) {
    const destination = readDestination(env, signal);
    if (destination === 'off') continue;
    if (destination === 'console') {
      toConsole = true;
      // The console needs no log events, but spans give handlers their trace ids.
      if (signal !== 'LOGS') routes.set(signal, undefined);
    } else if (destination === 'broken' || !runtime.canSend(destination)) {
      health.set(signal, false);
    } else {
      routes.set(signal, destination);
    }
  }

  for (const [signal, destination] of routes) {
    if (!hostProvides(signal)) continue;
    routes.delete(signal);
    if (destination) warnOfHostProvider(signal);
  }
  return { routes, toConsole };
}

/** The instance id is drawn when the resource is first encoded, because a Worker has no randomness while it starts. */
function createResource(env: Environment): Resource {
  const given = (running.resource ??= readResource(env));
  const resource = defaultResource().merge(resourceFromAttributes(given));
  const get = () => ({
    ...resource.attributes,
    [ATTR_SERVICE_INSTANCE_ID]: (given[ATTR_SERVICE_INSTANCE_ID] ??= crypto.randomUUID()),
  });
  return Object.create(resource, { attributes: { get } }) as Resource;
}

/** Starts export. It is synchronous, so that `register` can do it inside `connect()` and miss no request. */
export function startExport(branding: Branding): Telemetry {
  if (running.telemetry) return running.telemetry;

  const env = new Environment(branding);
  const health = new Health();
  const { routes, toConsole } = plan(env, health);
  if (!routes.size && !toConsole) return DISABLED;

  const resource = createResource(env);
  const sender = runtime.createSender((...result) => health.exported(...result));
  const wiring = { env, resource, sender, health };
  const report = toConsole ? new ConsoleSink(runtime.createOutput()) : undefined;
  if (report) health.set('console', true);
  provideContext(() => runtime.createContextManager());
  const signals = [...routes].map(([signal, destination]) => START[signal](wiring, destination));
  return (running.telemetry = run(wiring, signals, report));
}
