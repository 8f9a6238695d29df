import { ROOT_CONTEXT } from '@opentelemetry/api';
import { SeverityNumber } from '@opentelemetry/api-logs';
import type { CounterName } from '@x/otel-attributes';
import { askHost } from '../../diagnostics.js';
import type { InstrumentOptions } from '../../options.js';
import type { Notice } from '../../record.js';
import { describeFinding, labelsOf } from './findings.js';
import { loggerOf, type Providers } from './providers.js';

/** Counts a finding that belongs to no request, and logs it if it is news. There is no span to mark. */
export function signalNotice(
  notice: Notice,
  providers: Providers,
  { enableMetrics, loggerProvider }: Pick<InstrumentOptions, 'enableMetrics' | 'loggerProvider'>,
): void {
  const finding = describeFinding(notice);
  const { event, counter } = finding.names;
  if (enableMetrics !== false) providers.instruments?.count(counter.name as CounterName, 1, labelsOf(finding));
  if (!finding.isNews) return;
  const logger = loggerProvider ? loggerOf(loggerProvider) : providers.logger;
  askHost('The logger provider', () =>
    logger?.emit({
      eventName: event,
      body: event,
      severityNumber: SeverityNumber.WARN,
      severityText: 'WARN',
      attributes: finding.attributes,
      context: ROOT_CONTEXT,
    }),
  );
}
