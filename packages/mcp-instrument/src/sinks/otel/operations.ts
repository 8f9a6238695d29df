// Requests come in few kinds. What follows from a kind alone is worked out once, and shared by all its requests.
import type { Attributes } from '@opentelemetry/api';
import type { Labels } from '@x/otel-attributes';
import type { ConnectionFacts, Outcome, RequestFacts, RequestRecord } from '../../record.js';
import type { Series } from './instruments.js';
import { namingLabels, operationLabels, type OperationLabels } from './labels.js';

/** Past this many operations and ends, all are forgotten and worked out again. */
const MAX_KEPT = 5000;

/** One kind of request, as far as its labels tell when it opens. */
export interface Operation extends Pick<RequestFacts, 'side' | 'method' | 'target' | 'connection'> {
  readonly spanName: string;
  readonly naming: Labels<'mcp.server.requests.active'>;
  readonly ends: OperationEnd[];
  /** The counter of those that are open now. It is looked up on first use. */
  open: Series | undefined;
}

/** One way in which an operation ends. */
export interface OperationEnd {
  readonly outcome: Outcome;
  readonly statusCode: string | undefined;
  readonly errorType: string | undefined;
  readonly labels: OperationLabels;
  /** The labels that a span does not have from its start. */
  readonly laterLabels: Attributes;
  /** The counter of requests that ended this way. It is looked up on first use. */
  count: Series | undefined;
}

const sameConnection = (a: ConnectionFacts, b: ConnectionFacts) =>
  a.transport === b.transport &&
  a.protocolVersion === b.protocolVersion &&
  a.serverAddress === b.serverAddress &&
  a.serverPort === b.serverPort;

/** The operations that one set of providers has seen. */
export class Operations {
  readonly #byName = new Map<string, Operation[]>();
  #kept = 0;

  of(request: RequestFacts): Operation {
    const { side, method, target, connection } = request;
    const known = this.#byName
      .get(target ?? method)
      ?.find(
        (it) =>
          it.method === method && it.target === target && it.side === side && sameConnection(it.connection, connection),
      );
    return known ?? this.#add(request);
  }

  endOf({ ends, naming }: Operation, record: RequestRecord): OperationEnd {
    const { outcome, statusCode, errorType } = record;
    const known = ends.find(
      (it) => it.outcome === outcome && it.errorType === errorType && it.statusCode === statusCode,
    );
    if (known) return known;
    this.#makeRoom();
    // The SDK sorts the labels of each measurement, which is quickest if they are in order already.
    const sorted = Object.entries(operationLabels(record)).sort(([a], [b]) => (a < b ? -1 : 1));
    const labels: OperationLabels = Object.fromEntries(sorted);
    const laterLabels = Object.fromEntries(sorted.filter(([key]) => !(key in naming)));
    const end = { outcome, statusCode, errorType, labels, laterLabels, count: undefined };
    ends.push(end);
    return end;
  }

  #add(request: RequestFacts): Operation {
    this.#makeRoom();
    const { side, method, target, connection } = request;
    const spanName = target === undefined ? method : `${method} ${target}`;
    const naming = namingLabels(request);
    const operation = { side, method, target, connection, spanName, naming, ends: [], open: undefined };
    const name = target ?? method;
    this.#byName.set(name, [...(this.#byName.get(name) ?? []), operation]);
    return operation;
  }

  #makeRoom(): void {
    if (++this.#kept % MAX_KEPT === 0) this.#byName.clear();
  }
}
