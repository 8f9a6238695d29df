import { logs } from '@opentelemetry/api-logs';
import { ProtobufLogsSerializer } from '@opentelemetry/otlp-transformer';
import { LoggerProvider, type ReadableLogRecord } from '@opentelemetry/sdk-logs';
import { SCOPE_NAME } from '@x/otel-attributes';
import type { ConsoleReport } from '../console/report.js';
import type { Destination } from '../otlp/messages.js';
import { createQueue, PASSIVE, type SignalExport, type Wiring } from './pipeline.js';

/** Registers a logger provider. The console report is made from log events, because sampling drops none of them. */
export function startLogs(wiring: Wiring, destination: Destination | undefined, report?: ConsoleReport): SignalExport {
  const queue = destination && createQueue(wiring, destination, 'BLRP', ProtobufLogsSerializer);
  const processor = {
    ...PASSIVE,
    onEmit(record: ReadableLogRecord) {
      queue?.add(record);
      if (!report || record.instrumentationScope.name !== SCOPE_NAME) return;
      report.add(record.eventName, record.attributes);
      if (!queue) wiring.health.set('LOGS', true);
    },
  };
  logs.setGlobalLoggerProvider(new LoggerProvider({ resource: wiring.resource, processors: [processor] }));
  return { drain: () => queue?.drain(), close: () => logs.disable() };
}
