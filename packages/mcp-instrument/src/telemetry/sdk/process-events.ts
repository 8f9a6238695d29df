import { ROOT_CONTEXT, type Attributes } from '@opentelemetry/api';
import { logs, SeverityNumber } from '@opentelemetry/api-logs';
import { ATTRIBUTE_KEYS as A, EVENT_NAMES, SCOPE_NAME, type EventName } from '@x/otel-attributes';
import { guard } from '../../diagnostics.js';
import { crashOf } from '../../last-calls.js';
import { SCOPE_VERSION } from '../../sinks/otel/scope.js';

/** The log events of the process's life. Each is emitted once. */
export class ProcessEvents {
  private readonly emitted = new Set<EventName>();

  ready(): void {
    this.emit(EVENT_NAMES.SERVER_READY);
  }

  stopping(): void {
    this.emit(EVENT_NAMES.SERVER_STOPPING);
  }

  /** Of an uncaught error, only the class is recorded. */
  ended(code = 0, uncaught?: unknown): void {
    if (!crashOf(code, uncaught)) {
      this.emit(EVENT_NAMES.SERVER_STOPPED);
      return;
    }
    const type = uncaught instanceof Error ? { [A.EXCEPTION_TYPE]: uncaught.constructor.name } : {};
    this.emit(EVENT_NAMES.SERVER_FAILED, 'ERROR', { [A.EXIT_CODE]: code, ...type });
  }

  private emit(eventName: EventName, severityText: 'INFO' | 'ERROR' = 'INFO', attributes: Attributes = {}): void {
    if (this.emitted.has(eventName)) return;
    this.emitted.add(eventName);
    const severityNumber = SeverityNumber[severityText];
    // Under `register`, export starts inside the first HTTP request, whose span is not this event's.
    const record = { eventName, body: eventName, severityText, severityNumber, attributes, context: ROOT_CONTEXT };
    guard('Emitting a process event', () => logs.getLogger(SCOPE_NAME, SCOPE_VERSION).emit(record));
  }
}
