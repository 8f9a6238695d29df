import { isSpanContextValid, ROOT_CONTEXT, SpanKind, SpanStatusCode, trace } from '@opentelemetry/api';
import type { Attributes, Context, Span, SpanContext, Tracer } from '@opentelemetry/api';
import { SeverityNumber, type Logger } from '@opentelemetry/api-logs';
import { ATTRIBUTE_KEYS as A, EVENT_NAMES, type CounterName } from '@x/otel-attributes';
import type { Finding } from '@x/trackers';
import { askHost, guard } from '../../diagnostics.js';
import type { InstrumentOptions } from '../../options.js';
import type { Addendum, RequestFacts, RequestRecord, Sink } from '../../record.js';
import { addDetails, addSpend, exceptionAttributes, idAttributes } from './attributes.js';
import { describeFinding, labelsOf, marksOf, type DescribedFinding } from './findings.js';
import { addTo, type Instruments, type Series } from './instruments.js';
import { namingLabels, openingLabels, operationLabels, withSide } from './labels.js';
import { measureRequest, measureSpend } from './metrics.js';
import { parentageOf } from './parent.js';
import { loggerOf, type Providers } from './providers.js';

const TRACER = 'The tracer provider';
const METER = 'The meter provider';
const LOGGER = 'The logger provider';

type Settings = Pick<InstrumentOptions, 'enableMetrics' | 'loggerProvider' | 'traceParent'>;

const spanName = ({ method, target }: RequestFacts) => (target === undefined ? method : `${method} ${target}`);

/** The span, metrics and log events of one request. A fault in one signal leaves the others whole. */
export class RequestSignals implements Sink {
  /** The context in which the request's span is the active one. */
  context: Context | undefined;
  /** Present, and valid, also where the span is not sampled. */
  spanContext: SpanContext | undefined;
  readonly #opening: RequestFacts;
  readonly #instruments: Instruments | undefined;
  readonly #logger: Logger | undefined;
  /** The count of open requests that this one is in. */
  readonly #open: Series | undefined;
  readonly #tracer: Tracer | undefined;
  /** Only while it is recording. */
  #span: Span | undefined;

  constructor(request: RequestFacts, providers: Providers, settings: Settings) {
    const { enableMetrics, loggerProvider } = settings;
    this.#opening = request;
    this.#tracer = providers.tracer;
    this.#instruments = enableMetrics === false ? undefined : providers.instruments;
    this.#logger = loggerProvider ? loggerOf(loggerProvider) : providers.logger;
    const naming = namingLabels(request);
    if (request.side === 'server') this.#open = this.#instruments?.count('mcp.server.requests.active', 1, naming);
    if (providers.tracer) guard(TRACER, () => this.#startSpan(providers, settings, naming));
    if (this.#logger) this.#log(EVENT_NAMES.REQUEST_STARTED, 'DEBUG', openingLabels(request), idAttributes(request));
  }

  /** Says how the request ended, and ends its span at that time. */
  write(record: RequestRecord): void {
    const instruments = this.#instruments;
    if (!instruments && !this.#span && !this.#logger) return;
    const { request, durationMs, failure, errorType, findings } = record;
    const labels = operationLabels(record);
    const endTime = request.startedAt + durationMs;
    if (this.#open) addTo(this.#open, -1);
    if (instruments) guard(METER, () => measureRequest(instruments, record, labels));
    const marks = findings.length > 0 ? marksOf(this.#report(findings, endTime)) : undefined;
    if (!this.#span && !this.#logger) return;

    const details = addDetails(idAttributes(request), record);
    const exception = failure?.exception && exceptionAttributes(failure.exception);
    const span = this.#span;
    if (span) {
      guard(TRACER, () => {
        span.setAttributes(details);
        if (marks) span.setAttributes(marks);
        span.setAttributes(labels);
        if (request.target !== this.#opening.target) span.updateName(spanName(request));
        if (exception) span.addEvent(EVENT_NAMES.EXCEPTION, exception, endTime);
        if (errorType) span.setStatus({ code: SpanStatusCode.ERROR, message: failure?.exception?.message });
        if (record.result !== undefined) span.setAttribute(A.TOOL_RESULT, record.result);
      });
      this.#span = undefined;
      guard(TRACER, () => span.end(endTime));
    }
    if (!this.#logger) return;
    const severity = errorType ? 'ERROR' : failure ? 'WARN' : 'INFO';
    this.#log(EVENT_NAMES.REQUEST_FINISHED, severity, labels, details, marks, exception, {
      [A.DURATION_MS]: durationMs,
    });
  }

  /** The request's span has ended by now, so what comes late gets a child span of its own. */
  amend(addendum: Addendum): void {
    const instruments = this.#instruments;
    if (instruments) guard(METER, () => measureSpend(instruments, addendum));
    if (addendum.spend)
      this.#lateSpan(EVENT_NAMES.LATE_SPEND, addSpend({ [A.TOOL_NAME]: addendum.tool }, addendum.spend));
    for (const finding of this.#report(addendum.findings)) {
      if (finding.isNews) this.#lateSpan(finding.names.event, finding.attributes, marksOf([finding]));
    }
  }

  /** A span of no length, with one event of the same name. */
  #lateSpan(name: string, attributes: Attributes, marks = attributes): void {
    const { context } = this;
    if (context)
      guard(TRACER, () =>
        this.#tracer?.startSpan(name, { attributes: marks }, context).addEvent(name, attributes).end(),
      );
  }

  /** Each new finding becomes a count, a span event and a log event. */
  #report(findings: readonly Finding[], time?: number): DescribedFinding[] {
    const described = findings.map(describeFinding);
    for (const finding of described) {
      if (!finding.isNews) continue;
      const { names, attributes } = finding;
      this.#instruments?.count(names.counter.name as CounterName, 1, withSide(labelsOf(finding), this.#opening));
      guard(TRACER, () => this.#span?.addEvent(names.event, attributes, time));
      if (this.#logger) this.#log(names.event, 'WARN', attributes);
    }
    return described;
  }

  #startSpan({ tracer, contexts }: Providers, { traceParent }: Settings, attributes: Attributes): void {
    const request = this.#opening;
    const { context, links } = parentageOf(request, contexts?.active() ?? ROOT_CONTEXT, traceParent);
    const kind = request.side === 'server' ? SpanKind.SERVER : SpanKind.CLIENT;
    const options = { kind, links, attributes, startTime: request.startedAt };
    const span = tracer?.startSpan(spanName(request), options, context);
    const ids = span?.spanContext();
    if (!span || !ids) return;
    if (span.isRecording()) this.#span = span;
    else if (!isSpanContextValid(ids)) return;
    this.spanContext = ids;
    this.context = trace.setSpan(context, span);
    if (request.arguments !== undefined) this.#span?.setAttribute(A.TOOL_ARGUMENTS, request.arguments);
    if (request.resourceUri !== undefined) this.#span?.setAttribute(A.RESOURCE_URI, request.resourceUri);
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
        context: this.context ?? ROOT_CONTEXT,
      }),
    );
  }
}
