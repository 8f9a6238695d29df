import { isSpanContextValid, ROOT_CONTEXT, SpanKind, SpanStatusCode, trace } from '@opentelemetry/api';
import type { Attributes, Context, Span, SpanContext } from '@opentelemetry/api';
import { SeverityNumber, type Logger } from '@opentelemetry/api-logs';
import { ATTRIBUTE_KEYS as A, EVENT_NAMES, type EventName } from '@x/otel-attributes';
import type { Analysis, Finding, Subject } from '../analyse/analysis.js';
import { askHost, guard } from '../diagnostics.js';
import type { Ending } from '../tap/record.js';
import { analysisAttributes, idAttributes } from './attributes.js';
import { exceptionOf, requestContent, resultContent } from './content.js';
import { announce, marksOf, type Announcement } from './findings.js';
import type { Instruments } from './instruments.js';
import { namingLabels, operationLabels, type OperationLabels } from './labels.js';
import { measure } from './metrics.js';
import { parentageOf } from './parent.js';
import { loggerOf, type Providers } from './providers.js';

const TRACER = 'The tracer provider';
const METER = 'The meter provider';
const LOGGER = 'The logger provider';

const spanName = ({ method, target }: Subject) => (target === undefined ? method : `${method} ${target}`);

/** The span, metrics and log events of one request. A fault in one signal leaves the others whole. */
export class RequestSignals {
  /** The request's span, as the active one. */
  context: Context | undefined;
  /** Present, and valid, also where the span is not sampled. */
  spanContext: SpanContext | undefined;
  readonly #subject: Subject;
  readonly #startTime = Date.now();
  readonly #startTarget: string | undefined;
  readonly #instruments: Instruments | undefined;
  readonly #logger: Logger | undefined;
  /** Only while it is recording. */
  #span: Span | undefined;

  constructor(subject: Subject, providers: Providers) {
    const { enableMetrics, loggerProvider } = subject.config.options;
    this.#subject = subject;
    this.#startTarget = subject.target;
    this.#instruments = enableMetrics === false ? undefined : providers.instruments;
    this.#logger = loggerProvider ? loggerOf(loggerProvider) : providers.logger;
    if (providers.tracer) guard(TRACER, () => this.#startSpan(providers));
    if (this.#logger) this.#log(EVENT_NAMES.REQUEST_STARTED, 'DEBUG', operationLabels(subject), idAttributes(subject));
  }

  /** Says how the request ended, and ends its span at that time. */
  finish(ending: Ending, analysis: Analysis, findings: readonly Finding[]): void {
    const subject = this.#subject;
    const instruments = this.#instruments;
    if (!instruments && !this.#span && !this.#logger) return;
    const labels = operationLabels(subject, ending);
    const durationMs = ending.endedAt - subject.request.startedAt;
    if (instruments) guard(METER, () => measure(instruments, subject, ending, analysis, labels));
    const marks = findings.length > 0 ? marksOf(this.report(findings, durationMs)) : undefined;
    if (!this.#span && !this.#logger) return;

    const ids = idAttributes(subject);
    const details = analysisAttributes(analysis);
    const exception =
      analysis.failure &&
      guard('Reading an error', () => exceptionOf(analysis, ending, subject.config.options.errorRecording));
    const span = this.#span;
    if (span) {
      guard(TRACER, () => {
        span.setAttributes(ids);
        if (details) span.setAttributes(details);
        if (marks) span.setAttributes(marks);
        this.#describeEnding(span, ending, labels, exception, this.#startTime + durationMs);
      });
      this.#span = undefined;
      guard(TRACER, () => span.end(this.#startTime + durationMs));
    }
    if (!this.#logger) return;
    const severity = ending.errorType ? 'ERROR' : analysis.failure ? 'WARN' : 'INFO';
    this.#log(EVENT_NAMES.REQUEST_FINISHED, severity, labels, ids, details, marks, exception, {
      [A.DURATION_MS]: durationMs,
    });
  }

  /** Each finding becomes a span event, a count and a log event. One that comes after the span's end misses the first. */
  report(findings: readonly Finding[], atMs = 0): Announcement[] {
    const announcements = findings.map(announce);
    for (const { news } of announcements) {
      if (!news) continue;
      if (this.#instruments) news.count(this.#instruments);
      guard(TRACER, () => this.#span?.addEvent(news.event, news.attributes, this.#startTime + atMs));
      if (this.#logger) this.#log(news.event, 'WARN', news.attributes);
    }
    return announcements;
  }

  #startSpan({ tracer, contexts }: Providers): void {
    const subject = this.#subject;
    const { request } = subject;
    const { traceParent, capture } = subject.config.options;
    const { context, links } = parentageOf(request, contexts?.active() ?? ROOT_CONTEXT, traceParent);
    const kind = request.side === 'server' ? SpanKind.SERVER : SpanKind.CLIENT;
    const options = { kind, links, attributes: namingLabels(subject), startTime: this.#startTime };
    const span = tracer?.startSpan(spanName(subject), options, context);
    const ids = span?.spanContext();
    if (!span || !ids) return;
    if (span.isRecording()) this.#span = span;
    else if (!isSpanContextValid(ids)) return;
    this.spanContext = ids;
    this.context = trace.setSpan(context, span);
    if (capture) this.#span?.setAttributes(requestContent(request, capture));
  }

  #describeEnding(
    span: Span,
    ending: Ending,
    labels: OperationLabels,
    exception: Attributes | undefined,
    at: number,
  ): void {
    const subject = this.#subject;
    span.setAttributes(labels);
    if (subject.target !== this.#startTarget) span.updateName(spanName(subject));
    if (exception) span.addEvent(EVENT_NAMES.EXCEPTION, exception, at);
    if (ending.errorType) {
      span.setStatus({ code: SpanStatusCode.ERROR, message: exception?.[A.EXCEPTION_MESSAGE] as string | undefined });
    }
    const { capture } = subject.config.options;
    if (capture) span.setAttributes(resultContent(subject.request, ending, capture));
  }

  #log(
    eventName: EventName,
    severityText: 'DEBUG' | 'INFO' | 'WARN' | 'ERROR',
    ...parts: (Attributes | undefined)[]
  ): void {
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
