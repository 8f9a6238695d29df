import { isObject } from '@x/trackers';
import type { InstrumentOptions } from './options.js';

/** Throws a `TypeError` that names the option at `path`, and never its value. */
type Check = (value: unknown, path: string) => void;

const is =
  (expected: string, test: (value: unknown) => boolean): Check =>
  (value, path) => {
    if (!test(value)) throw new TypeError(`${path} must be ${expected}.`);
  };

const flag = is('true or false', (value) => typeof value === 'boolean');
const text = is('a string', (value) => typeof value === 'string');
const callback = is('a function', (value) => typeof value === 'function');
const object = is('an object', isObject);
const amount = is('a number, zero or more', (value) => Number.isFinite(value) && (value as number) >= 0);
const duration = is('a positive number of milliseconds', (value) => Number.isFinite(value) && (value as number) > 0);
const integer = (least: number) =>
  is(`an integer, ${least} or more`, (value) => Number.isSafeInteger(value) && (value as number) >= least);
const oneOf = (...choices: string[]) =>
  is(`one of ${choices.join(', ')}`, (value) => choices.includes(value as string));
const having = (expected: string, ...methods: string[]) =>
  is(expected, (value) => isObject(value) && methods.every((method) => typeof value[method] === 'function'));

const each =
  (container: Check, check: Check): Check =>
  (value, path) => {
    container(value, path);
    for (const [key, item] of Object.entries(value as object))
      check(item, `${path}[${Array.isArray(value) ? key : JSON.stringify(key)}]`);
  };
const list = (check: Check) => each(is('an array', Array.isArray), check);

function members(checks: Record<string, Check>, ...required: string[]): Check {
  const known = new Map(Object.entries(checks));
  return (value, path) => {
    object(value, path);
    const given = value as Record<string, unknown>;
    for (const key of [...required, ...Object.keys(given)]) {
      const check = known.get(key);
      if (!check) throw new TypeError(`${path}.${key} is not an option. Use one of: ${[...known.keys()].join(', ')}.`);
      if (given[key] !== undefined || required.includes(key)) check(given[key], `${path}.${key}`);
    }
  };
}

function switchable(checks: Record<string, Check>): Check {
  const settings = members({ enabled: flag, ...checks });
  return (value, path) => {
    if (typeof value !== 'boolean') settings(value, path);
  };
}

const classifier = is(
  'an object with a name and a match function',
  (value) => isObject(value) && typeof value.name === 'string' && typeof value.match === 'function',
);
const rates = { inputPer1M: amount, outputPer1M: amount, cacheReadPer1M: amount, cacheWritePer1M: amount };

const OPTIONS = members({
  enabled: flag,
  enableMetrics: flag,
  instanceKey: text,
  registry: having('made by createRegistry', 'use', 'peek', 'wasPushedOut'),
  store: having('a store, such as createRedisStore makes', 'step', 'add', 'trouble'),
  callerId: callback,
  assumeSingleSession: flag,
  fingerprinting: switchable({ classifiers: list(classifier), stackFrames: integer(0) }),
  thrashDetection: switchable({
    threshold: integer(1),
    inputThreshold: integer(1),
    reEmitAfter: integer(1),
    windowMs: duration,
    maxTrackedKeys: integer(1),
  }),
  costTracking: switchable({
    pricing: each(object, members(rates, 'inputPer1M', 'outputPer1M')),
    extractor: callback,
    usageInContent: list(text),
    budget: members({ perSessionUsd: amount, perToolUsd: amount, windowMs: duration }),
  }),
  schemaDrift: switchable({ maxTrackedTools: integer(1), scope: callback }),
  errorRecording: oneOf('type', 'normalized', 'full'),
  capture: members({ arguments: flag, results: flag, resourceUris: flag }),
  traceParent: oneOf('http', 'meta'),
  loggerProvider: having('an OpenTelemetry logger provider', 'getLogger'),
} satisfies Record<keyof InstrumentOptions, Check>);

export function checkOptions(options: unknown): asserts options is InstrumentOptions {
  OPTIONS(options, 'options');
}
