// Loaded only when export is on. The build makes it dist/sdk.*, with the OpenTelemetry SDK inlined.
import { defaultResource, resourceFromAttributes } from '@opentelemetry/resources';
import { ConsoleReport } from '../console/report.js';
import { Stderr } from '../console/stderr.js';
import { DISABLED, running, type Telemetry } from '../handle.js';
import { findGrpcPeer } from '../otlp/grpc-peer.js';
import type { Destination } from '../otlp/messages.js';
import { Sender } from '../otlp/sender.js';
import type { Branding } from '../settings/branding.js';
import { readDestination } from '../settings/destination.js';
import { Environment } from '../settings/environment.js';
import { readResource } from '../settings/resource.js';
import { SIGNALS, type Signal } from '../settings/table.js';
import { hostProvides, provideContext } from './globals.js';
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
  let grpcFrom: string | undefined;
  for (const signal of SIGNALS) {
    const destination = readDestination(env, signal);
    if (destination === 'off') continue;
    if (destination === 'console') {
      toConsole = true;
      routes.set(signal, undefined);
    } else if (destination === 'broken' || (destination.protocol === 'grpc' && !(grpcFrom ??= findGrpcPeer()))) {
      health.set(signal, false);
    } else {
      routes.set(signal, destination);
    }
  }
  if (toConsole && !routes.has('LOGS')) routes.set('LOGS', undefined);

  for (const signal of routes.keys()) {
    if (hostProvides(signal)) routes.delete(signal);
  }
  return { routes, toConsole, grpcFrom };
}

/** Starts export. It is synchronous, so that `register` can do it inside `connect()` and miss no request. */
export function startExport(branding: Branding): Telemetry {
  if (running.telemetry) return running.telemetry;

  const env = new Environment(branding);
  const health = new Health();
  const { routes, toConsole, grpcFrom } = plan(env, health);
  if (!routes.size) return DISABLED;

  running.resource ??= readResource(env);
  const resource = defaultResource().merge(resourceFromAttributes(running.resource));
  const sender = new Sender(grpcFrom ?? process.execPath, (destination, failure) =>
    health.exported(destination, failure),
  );
  const wiring = { env, resource, sender, health };
  const report = toConsole ? new ConsoleReport(new Stderr()) : undefined;
  provideContext();
  const pipelines = [...routes].map(([signal, destination]) => START[signal](wiring, destination, report));
  return (running.telemetry = run(wiring, pipelines, report));
}
