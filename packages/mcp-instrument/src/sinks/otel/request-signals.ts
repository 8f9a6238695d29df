import { isSpanContextValid, ROOT_CONTEXT, SpanKind, SpanStatusCode } from '@opentelemetry/api';
import type { Attributes, Context, Span, SpanContext } from '@opentelemetry/api';
import { SeverityNumber, type Logger } from '@opentelemetry/api-logs';
import { ATTRIBUTE_KEYS as A, EVENT_NAMES, type CounterName } from '@x/otel-attributes';
import type { Finding } from '@x/trackers';
import { askHost, guard, reportFault } from '../../diagnostics.js';
import type { InstrumentOptions } from '../../options.js';
import type { Addendum, RequestFacts, RequestRecord, Sink } from '../../record.js';
import { exceptionAttributes, gathered, writeDetails, writeIds, writeSpend } from './attributes.js';
import { CallContext } from './call-context.js';
import { describeFinding, labelsOf, marksOf, type DescribedFinding } from './findings.js';
import { addTo, type Instruments, type Series } from './instruments.js';
import { openingLabels, withSide } from './labels.js';
import { measureRequest, measureSpend } from './metrics.js';
import type { Operation } from './operations.js';
import { parentageOf } from './parent.js';
import { loggerOf, type Providers } from './providers.js';

const TRACER = 'The tracer provider';
const METER = 'The meter provider';
const LOGGER = 'The logger provider';

type Settings = Pick<InstrumentOptions, 'enableMetrics' | 'loggerProvider' | 'traceParent'>;

function describeEnd(span: Span, record: RequestRecord, marks: Attributes | undefined, endTime: number): void {
  const exception = record.failure?.exception;
  writeDetails(span, record);
  if (marks) span.setAttributes(marks);
  if (exception) span.addEvent(EVENT_NAMES.EXCEPTION, exceptionAttributes(exception), endTime);
  if (record.errorType) span.setStatus({ code: SpanStatusCode.ERROR, message: exception?.message });
  if (record.result !== undefined) span.setAttribute(A.TOOL_RESULT, record.result);
}

/** The span, metrics and log events of one request. A fault in one signal leaves the others whole. */
export class RequestSignals implements Sink {
  /** The request's span, also where it is not sampled, and the context that it was started in. */
  span: Span | undefined;
  parent: Context | undefined;
  /** Valid wherever there is a span. */
  spanContext: SpanContext | undefined;
  readonly #opening: RequestFacts;
  readonly #operation: Operation;
  readonly #providers: Providers;
  readonly #instruments: Instruments | undefined;
  readonly #logger: Logger | undefined;
  /** The count of open requests that this one is in. */
  #open: Series | undefined;
  /** The span, while it is recording. */
  #recording: Span | undefined;

  constructor(request: RequestFacts, providers: Providers, settings: Settings) {
    const { enableMetrics, loggerProvider } = settings;
    this.#opening = request;
    this.#providers = providers;
    const operation = (this.#operation = providers.operations.of(request));
    const instruments = (this.#instruments = enableMetrics === false ? undefined : providers.instruments);
    this.#logger = loggerProvider ? loggerOf(loggerProvider) : providers.logger;
    if (instruments && request.side === 'server') {
      this.#open = operation.open ??= instruments.series('mcp.server.requests.active', operation.naming);
      addTo(this.#open, 1);
    }
    try {
      this.#startSpan(settings);
    } catch {
      reportFault(TRACER);
    }
    if (this.#logger) this.#logStart();
  }

  /** Says how the request ended, and ends its span at that time. */
  write(record: RequestRecord): void {
    const instruments = this.#instruments;
    if (!instruments && !this.#recording && !this.#logger) return;
    const { request, findings } = record;
    const { operations } = this.#providers;
    const operation = request === this.#opening ? this.#operation : operations.of(request);
    const end = operations.endOf(operation, record);
    const endTime = request.startedAt + record.durationMs;
    this.uncount();
    try {
      if (instruments) measureRequest(instruments, record, end);
    } catch {
      reportFault(METER);
    }
    const marks = findings.length > 0 ? marksOf(this.#report(findings, endTime)) : undefined;
    const span = this.#recording;
    if (span) {
      this.#recording = undefined;
      try {
        if (operation !== this.#operation) span.updateName(operation.spanName).setAttributes(operation.naming);
        span.setAttributes(end.laterLabels);
        describeEnd(span, record, marks, endTime);
      } catch {
        reportFault(TRACER);
      }
      try {
        span.end(endTime);
      } catch {
        reportFault(TRACER);
      }
    }
    if (this.#logger) this.#logEnd(record, end.labels, marks);
  }

  /** Takes the request out of the count of open ones. A span that is not ended after this is never exported. */
  uncount(): void {
    if (this.#open) addTo(this.#open, -1);
    this.#open = undefined;
  }

  /** For a request of which no record could be made, so that it does not look as if it hangs. */
  abandon(): void {
    this.uncount();
    guard(TRACER, () => this.#recording?.end());
    this.#recording = undefined;
  }

  /** The request's span has ended by now, so what comes late gets a child span of its own. */
  amend(addendum: Addendum): void {
    const instruments = this.#instruments;
    const { spend, tool } = addendum;
    if (instruments) guard(METER, () => measureSpend(instruments, addendum));
    if (spend)
      this.#lateSpan(EVENT_NAMES.LATE_SPEND, { [A.TOOL_NAME]: tool, ...gathered((to) => writeSpend(to, spend)) });
    for (const finding of this.#report(addendum.findings)) {
      if (finding.isNews) this.#lateSpan(finding.names.event, finding.attributes, marksOf([finding]));
    }
  }

  /** The context in which the request's span is the active one. */
  #context(): Context | undefined {
    return this.span && this.parent && new CallContext(this.parent, this.span, undefined);
  }

  /** A span of no length, with one event of the same name. */
  #lateSpan(name: string, attributes: Attributes, marks = attributes): void {
    const context = this.#context();
    if (context)
      guard(TRACER, () =>
        this.#providers.tracer?.startSpan(name, { attributes: marks }, context).addEvent(name, attributes).end(),
      );
  }

  /** Each new finding becomes a count, a span event and a log event. */
  #report(findings: readonly Finding[], time?: number): DescribedFinding[] {
    const described = findings.map(describeFinding);
    for (const finding of described) {
      if (!finding.isNews) continue;
      const { names, attributes } = finding;
      this.#instruments?.count(names.counter.name as CounterName, 1, withSide(labelsOf(finding), this.#opening));
      guard(TRACER, () => this.#recording?.addEvent(names.event, attributes, time));
      if (this.#logger) this.#log(names.event, 'WARN', attributes);
    }
    return described;
  }

  #startSpan({ traceParent }: Settings): void {
    const { tracer, contexts } = this.#providers;
    if (!tracer) return;
    const request = this.#opening;
    const { spanName, naming } = this.#operation;
    const { context, links } = parentageOf(request, contexts?.active() ?? ROOT_CONTEXT, traceParent);
    const kind = request.side === 'server' ? SpanKind.SERVER : SpanKind.CLIENT;
    const options = { kind, links, attributes: { ...naming }, startTime: request.startedAt };
    const span = tracer.startSpan(spanName, options, context);
    const ids = span.spanContext();
    if (span.isRecording()) this.#recording = span;
    else if (!isSpanContextValid(ids)) return;
    this.span = span;
    this.parent = context;
    this.spanContext = ids;
    if (request.arguments !== undefined) this.#recording?.setAttribute(A.TOOL_ARGUMENTS, request.arguments);
    if (request.resourceUri !== undefined) this.#recording?.setAttribute(A.RESOURCE_URI, request.resourceUri);
  }

  #logStart(): void {
    const ids = gathered((to) => writeIds(to, this.#opening));
    this.#log(EVENT_NAMES.REQUEST_STARTED, 'DEBUG', openingLabels(this.#opening), ids);
  }

  #logEnd(record: RequestRecord, labels: Attributes, marks: Attributes | undefined): void {
    const { errorType, failure, durationMs } = record;
    const severity = errorType ? 'ERROR' : failure ? 'WARN' : 'INFO';
    const details = gathered((to) => writeDetails(to, record));
    const exception = failure?.exception && exceptionAttributes(failure.exception);
    details[A.DURATION_MS] = durationMs;
    this.#log(EVENT_NAMES.REQUEST_FINISHED, severity, labels, details, marks, exception);
  }

  #log(eventName: string, severityText: 'DEBUG' | 'INFO' | 'WARN' | 'ERROR', ...parts: (Attributes | undefined)[]) {
    askHost(LOGGER, () =>
      this.#logger?.emit({
        eventName,
        // Some backends do not show an event's name yet.
        body: eventName,
        severityNumber: SeverityNumber[severityText],
        severityText,
        attributes: Object.assign({}, ...parts) as Attributes,
        context: this.#context() ?? ROOT_CONTEXT,
      }),
    );
  }
}
