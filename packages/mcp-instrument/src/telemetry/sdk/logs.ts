import { JsonLogsSerializer, ProtobufLogsSerializer } from '@opentelemetry/otlp-transformer';
import { LoggerProvider, type ReadableLogRecord } from '@opentelemetry/sdk-logs';
import type { Destination } from '../otlp/destination.js';
import { createQueue, PASSIVE, provideFor, type SignalExport, type Wiring } from './signal-export.js';

const SERIALIZERS = { protobuf: ProtobufLogsSerializer, json: JsonLogsSerializer };

/** Registers a logger provider. Without a destination, what it is given goes nowhere. */
export function startLogs(wiring: Wiring, destination: Destination | undefined): SignalExport {
  const queue = destination && createQueue(wiring, destination, 'BLRP', SERIALIZERS);
  const processor = { ...PASSIVE, onEmit: (record: ReadableLogRecord) => queue?.add(record) };
  const provider = new LoggerProvider({ resource: wiring.resource, processors: [processor] });
  return { drain: () => queue?.drain(), close: provideFor('LOGS', provider, destination) };
}
