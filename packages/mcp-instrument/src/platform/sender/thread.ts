// The sender thread's program. The build turns it into the string SENDER_THREAD_SOURCE.
import { workerData } from 'node:worker_threads';
import { ExportResultCode } from '@opentelemetry/core';
import {
  ProtobufLogsSerializer,
  ProtobufMetricsSerializer,
  ProtobufTraceSerializer,
} from '@opentelemetry/otlp-transformer';
import type { Signal } from '../../telemetry/settings/table.js';
import { createExporter } from './exporters.js';
import type { Destination, Parcel, Receipt, ThreadData } from './messages.js';

const REJECTED: Record<Signal, (reply: Uint8Array) => number | undefined> = {
  TRACES: (reply) => ProtobufTraceSerializer.deserializeResponse(reply).partialSuccess?.rejectedSpans,
  LOGS: (reply) => ProtobufLogsSerializer.deserializeResponse(reply).partialSuccess?.rejectedLogRecords,
  METRICS: (reply) => ProtobufMetricsSerializer.deserializeResponse(reply).partialSuccess?.rejectedDataPoints,
};

const { port, receipts } = workerData as ThreadData;
const senders = new Map<Signal, (body: Uint8Array) => Promise<string | undefined>>();

function describe(error: unknown, { protocol }: Destination): string {
  const { code } = (error ?? {}) as { code?: unknown };
  if (typeof code === 'number') return `${protocol === 'grpc' ? 'gRPC' : 'HTTP'} status ${code}`;
  return typeof code === 'string' && /^[A-Z0-9_]{1,64}$/.test(code) ? code : 'not accepted in time';
}

function createSender(destination: Destination) {
  // The exporter decodes a reply just before it gives that reply's result.
  let rejected = false;
  const exporter = createExporter(destination, (reply) => {
    rejected = !!REJECTED[destination.signal](reply);
  });
  return (body: Uint8Array) =>
    new Promise<string | undefined>((resolve) => {
      const timer = setTimeout(resolve, destination.giveUpMs, describe(undefined, destination));
      exporter.export(body, ({ code, error }) => {
        clearTimeout(timer);
        if (code === ExportResultCode.FAILED) resolve(describe(error, destination));
        else resolve(rejected ? 'some records were rejected' : undefined);
        rejected = false;
      });
    });
}

async function deliver({ id, destination, body }: Parcel): Promise<Receipt> {
  try {
    const send = senders.get(destination.signal) ?? createSender(destination);
    senders.set(destination.signal, send);
    return { id, failure: await send(body) };
  } catch {
    return { id, failure: 'the exporter could not be set up' };
  }
}

port.on('message', (parcel: Parcel) => {
  void deliver(parcel).then((receipt) => {
    port.postMessage(receipt);
    Atomics.add(receipts, 0, 1);
    Atomics.notify(receipts, 0);
  });
});
