import { logs } from '@opentelemetry/api-logs';
import { ProtobufLogsSerializer } from '@opentelemetry/otlp-transformer';
import { LoggerProvider, type ReadableLogRecord } from '@opentelemetry/sdk-logs';
import type { Destination } from '../../platform/sender/messages.js';
import { createQueue, PASSIVE, type SignalExport, type Wiring } from './signal-export.js';

/** Registers a logger provider. Without a destination, what it is given goes nowhere. */
export function startLogs(wiring: Wiring, destination: Destination | undefined): SignalExport {
  const queue = destination && createQueue(wiring, destination, 'BLRP', ProtobufLogsSerializer);
  const processor = { ...PASSIVE, onEmit: (record: ReadableLogRecord) => queue?.add(record) };
  logs.setGlobalLoggerProvider(new LoggerProvider({ resource: wiring.resource, processors: [processor] }));
  return { drain: () => queue?.drain(), close: () => logs.disable() };
}
