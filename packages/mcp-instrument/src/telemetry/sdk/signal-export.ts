import type { Resource } from '@opentelemetry/resources';
import { guard } from '../../diagnostics.js';
import type { Destination } from '../otlp/destination.js';
import type { Sender } from '../otlp/sender.js';
import type { Environment } from '../settings/environment.js';
import type { Signal } from '../settings/table.js';
import { BatchQueue } from './batch-queue.js';
import { provide, warnOfHostProvider } from './globals.js';
import type { Health } from './health.js';
import { encodeRequests, type Serializers } from './requests.js';

/** One signal's way out, from its global provider to the sender. */
export interface SignalExport {
  /** Hands what is waiting to the sender, synchronously. */
  drain(): void;
  /** Like `drain`, for a signal that does better when it may wait. */
  flush?(): Promise<void>;
  /** Asks for values that take a few microtasks to come, so that the next `drain` has them. */
  observe?(): void;
  /** Takes the provider out of the API. */
  close(): void;
}

/** What the signals share. */
export interface Wiring {
  readonly env: Environment;
  readonly resource: Resource;
  readonly sender: Sender;
  readonly health: Health;
}

/** The methods that the SDK wants of a processor. Flushing goes through `SignalExport`. */
export const PASSIVE = { forceFlush: () => Promise.resolve(), shutdown: () => Promise.resolve() };

/** Registers a signal's provider, and returns how to take it out again. */
export function provideFor(signal: Signal, provider: object, destination: Destination | undefined): () => void {
  return provide(signal, provider, destination && (() => warnOfHostProvider(signal)));
}

export const serializerFor = <Batch>({ protocol }: Destination, serializers: Serializers<Batch>) =>
  serializers[protocol === 'http/json' ? 'json' : 'protobuf'];

/** Sends items in as many requests as their size needs, and calls `done` when all have succeeded or failed. */
export function sendItems<Item>(
  { sender, health }: Wiring,
  destination: Destination,
  items: Item[],
  encode: (items: Item[]) => Uint8Array | undefined,
  done: () => void,
): void {
  const requests = guard('Encoding a batch', () => encodeRequests(items, encode));
  if (!requests) health.set(destination.signal, false);
  let open = requests?.length ?? 0;
  if (!open) done();
  for (const body of requests ?? []) {
    sender.send(destination, body, () => {
      if (--open === 0) done();
    });
  }
}

/** A queue in front of one destination, sized by the `BSP_` or `BLRP_` settings. */
export function createQueue<Item>(
  wiring: Wiring,
  destination: Destination,
  group: 'BSP' | 'BLRP',
  serializers: Serializers<Item[]>,
): BatchQueue<Item> {
  const { env, sender, health } = wiring;
  const sizeVariable = env.variable(`${group}_MAX_QUEUE_SIZE`);
  const encode = (items: Item[]) => serializerFor(destination, serializers).serializeRequest(items);
  return new BatchQueue({
    maxQueueSize: env.get(`${group}_MAX_QUEUE_SIZE`),
    maxBatchSize: env.get(`${group}_MAX_EXPORT_BATCH_SIZE`),
    delayMs: env.get(`${group}_SCHEDULE_DELAY`),
    send: (batch, done) => sendItems(wiring, destination, batch, encode, done),
    poll: () => sender.poll?.(),
    onOverflow: () => health.overflowed(destination.signal, sizeVariable),
  });
}
