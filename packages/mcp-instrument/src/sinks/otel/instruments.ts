import type { Attributes, Counter, Histogram, Meter } from '@opentelemetry/api';
import { COLLECTION_HOOK, COUNTERS, DURATION_BUCKETS, HISTOGRAMS } from '@x/otel-attributes';
import type { CounterName, HistogramName, Labels } from '@x/otel-attributes';
import { guard } from '../../diagnostics.js';

/** What was added to one counter, for one set of labels, since a reader last collected. */
export interface Series {
  readonly name: CounterName;
  readonly labels: Attributes;
  amount: number;
  /** It has something to hand over, even if that sums to zero. */
  touched: boolean;
}

/** A tree with one level for each label value. A node holds what was counted for the path that leads to it. */
interface Sums {
  next?: Map<unknown, Sums>;
  series?: Series;
}

const MAX_HELD_DURATIONS = 64;

/**
 * The instruments of one meter provider. The SDK sorts and serialises labels on each call, which is far quicker in a
 * batch. So measurements are held here, and handed over just before a reader collects. The SDK gets copies of the
 * labels, because it passes them on to exporters, which may edit them.
 */
export class Instruments {
  readonly #histograms = {} as Record<HistogramName, Histogram>;
  readonly #counters = {} as Record<CounterName, Counter>;
  readonly #durations: { readonly histogram: Histogram; readonly seconds: number; readonly labels: Attributes }[] = [];
  readonly #series: Series[] = [];
  readonly #sums: Sums = {};

  constructor(meter: Meter) {
    const advice = { explicitBucketBoundaries: [...DURATION_BUCKETS] };
    for (const [name, { description }] of Object.entries(HISTOGRAMS)) {
      this.#histograms[name as HistogramName] = meter.createHistogram(name, { description, unit: 's', advice });
    }
    for (const [name, counter] of Object.entries(COUNTERS)) {
      const options = { description: counter.description, unit: counter.unit };
      this.#counters[name as CounterName] =
        'alsoFalls' in counter ? meter.createUpDownCounter(name, options) : meter.createCounter(name, options);
    }
    // Observable counters would be as quick, but a view that drops a label makes their series overwrite each other.
    meter.createObservableGauge(COLLECTION_HOOK).addCallback(() => {
      guard('The meter provider', () => this.#handOverDurations());
      guard('The meter provider', () => this.#handOverCounts());
    });
  }

  record<Name extends HistogramName>(name: Name, seconds: number, labels: Labels<Name>): void {
    const held = this.#durations.push({ histogram: this.#histograms[name], seconds, labels });
    if (held >= MAX_HELD_DURATIONS) this.#handOverDurations();
  }

  count<Name extends CounterName>(name: Name, amount: number, labels: Labels<Name>): void {
    addTo(this.series(name, labels), amount);
  }

  /** Each counter must always be given the same label keys, in the same order. */
  series<Name extends CounterName>(name: Name, labels: Labels<Name>): Series {
    let node = childOf(this.#sums, name);
    const values: Attributes = labels;
    for (const key in values) node = childOf(node, values[key]);
    if (!node.series) this.#series.push((node.series = { name, labels, amount: 0, touched: false }));
    return node.series;
  }

  #handOverDurations(): void {
    for (const { histogram, seconds, labels } of this.#durations.splice(0)) histogram.record(seconds, { ...labels });
  }

  #handOverCounts(): void {
    for (const series of this.#series) {
      const { name, amount, labels, touched } = series;
      [series.amount, series.touched] = [0, false];
      if (touched) this.#counters[name].add(amount, { ...labels });
    }
  }
}

export function addTo(series: Series, amount: number): void {
  series.amount += amount;
  series.touched = true;
}

function childOf(node: Sums, value: unknown): Sums {
  node.next ??= new Map();
  let child = node.next.get(value);
  if (!child) node.next.set(value, (child = {}));
  return child;
}
