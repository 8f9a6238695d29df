import type { ISerializer } from '@opentelemetry/otlp-transformer';
import type { Resource } from '@opentelemetry/resources';
import { guard } from '../../diagnostics.js';
import type { Destination } from '../../platform/sender/messages.js';
import type { Sender } from '../../platform/sender/sender.js';
import type { Environment } from '../settings/environment.js';
import { BatchQueue } from './batch-queue.js';
import type { Health } from './health.js';

/** One signal's way out, from its global provider to the sender. */
export interface SignalExport {
  /** Hands what is waiting to the sender, synchronously. */
  drain(): void;
  /** Like `drain`, for a signal that does better when it may wait. */
  flush?(): Promise<void>;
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

/** A queue in front of one destination, sized by the `BSP_` or `BLRP_` settings. */
export function createQueue<Item>(
  { env, sender, health }: Wiring,
  destination: Destination,
  group: 'BSP' | 'BLRP',
  serializer: ISerializer<Item[], unknown>,
): BatchQueue<Item> {
  const sizeVariable = env.variable(`${group}_MAX_QUEUE_SIZE`);
  return new BatchQueue({
    maxQueueSize: env.get(`${group}_MAX_QUEUE_SIZE`),
    maxBatchSize: env.get(`${group}_MAX_EXPORT_BATCH_SIZE`),
    delayMs: env.get(`${group}_SCHEDULE_DELAY`),
    send(batch, done) {
      const body = guard('Encoding a batch', () => serializer.serializeRequest(batch));
      if (body) {
        sender.send(destination, body, done);
        return;
      }
      health.set(destination.signal, false);
      done();
    },
    poll: () => sender.poll(),
    onOverflow: () => health.overflowed(destination.signal, sizeVariable),
  });
}
