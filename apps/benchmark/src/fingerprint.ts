import { createHash } from 'node:crypto';
import { computeFingerprint } from '@x/fingerprint';
import { loadGroups } from '../../../packages/fingerprint/test/failures/load.js';
import { cpuMicros, printTable } from './measure.js';

const FAILURES = new URL('../../../packages/fingerprint/test/failures/', import.meta.url);
/** Many short rounds, so that some run undisturbed on a busy machine. Each has more calls than a cache has entries. */
const ROUNDS = 100;
const CALLS_PER_ROUND = 1500;
const HOSTILE_CALLS = 2000;
const WARM_UP_CALLS = 300;
const TOOL = 'search';

/** Prints the cost of a fingerprint beside that of a bare SHA-256, and its p99 on hostile input. */
export function benchFingerprint(): void {
  const groups = ['call-sites', 'same-site'].flatMap((file) => loadGroups(new URL(`${file}.jsonl`, FAILURES)));
  const recorded = groups.flatMap(({ values }) => values);
  const recordedArguments = groups.flatMap(({ values }) => values.map((value) => argumentsOf(value, values)));
  const calls = Array.from({ length: CALLS_PER_ROUND }, (_, i) => i);

  printTable([
    ['Fingerprints', 'µs', 'sha256 µs', 'ratio'],
    compare(
      'recorded failures',
      calls.map((i) => recorded[i % recorded.length]),
    ),
    compare(
      'recorded failures, with arguments',
      calls.map((i) => recorded[i % recorded.length]),
      calls.map((i) => recordedArguments[i % recorded.length]),
    ),
    compare(
      'a short text, new id each time',
      calls.map((i) => toolError(`User ${i} not found`)),
    ),
    compare(
      'a short text, never seen before',
      calls.map((i) => toolError(`Cannot ${newWord(i)} item ${i}`)),
    ),
  ]);
  printTable([
    ['Hostile input', 'p50 µs', 'p99 µs'],
    ...hostileInputs().map(([name, create, args]) => [name, ...percentiles(create, args)]),
  ]);
}

/** The arguments of a call that could have failed so: the first word that only this occurrence has, and two others. */
function argumentsOf(value: unknown, occurrences: readonly unknown[]): unknown {
  const wordsOf = (failure: unknown) =>
    (failure instanceof Error ? failure.message : textOf(failure)).split(/[\s'"`,()]+/);
  const others = new Set(occurrences.filter((other) => other !== value).flatMap(wordsOf));
  const target = wordsOf(value).find((word) => !others.has(word)) ?? 'inbox';
  return JSON.parse(JSON.stringify({ target, query: 'quarterly report', limit: 20 }));
}

function compare(name: string, values: readonly unknown[], args: readonly unknown[] = []): string[] {
  const calls = values.map((value, i) => ({ value, context: { toolName: TOOL, arguments: args[i] } }));
  const texts = values.map((value, i) =>
    i < args.length ? flat(textOf(value) + JSON.stringify(args[i])) : textOf(value),
  );
  let ours = Infinity;
  let bare = Infinity;
  // The best of interleaved rounds, so that a busy machine slows both alike.
  for (let round = 0; round < ROUNDS; round++) {
    ours = Math.min(
      ours,
      cpuPerCall(calls, ({ value, context }) => computeFingerprint(value, context)),
    );
    bare = Math.min(
      bare,
      cpuPerCall(texts, (text) => createHash('sha256').update(text).digest('hex')),
    );
  }
  return [name, ours.toFixed(2), bare.toFixed(2), `${(ours / bare).toFixed(1)}×`];
}

function cpuPerCall<T>(inputs: readonly T[], call: (input: T) => unknown): number {
  const start = cpuMicros();
  for (const input of inputs) call(input);
  return (cpuMicros() - start) / inputs.length;
}

/** Each starts with a new word where it can, so that nothing is remembered from the call before. */
function hostileInputs(): [name: string, create: (call: number) => unknown, args?: unknown][] {
  const huge = flat('row 17 of "data" is bad, '.repeat(400_000));
  let deep = new Error('root');
  for (let i = 0; i < 10_000; i++) deep = new Error(`layer ${i}`, { cause: deep });
  const cyclic = new Error('first');
  cyclic.cause = new Error('second', { cause: cyclic });
  const dense = (call: number) => ({ message: flat(`${newWord(call)} ${'user bob '.repeat(200)}`), status: 500 });
  const repeated = (unit: string) => (call: number) =>
    toolError(flat(`${newWord(call)} ${unit.repeat(8000 / unit.length)}!`));

  const wide: Record<string, unknown> = { huge, rows: Array.from({ length: 100_000 }, (_, i) => `bob ${newWord(i)}`) };
  wide.self = wide;

  return [
    ['10 MB message', () => new Error(huge)],
    ['10,000 causes', (call) => new Error(newWord(call), { cause: deep })],
    ['cyclic causes', (call) => new Error(newWord(call), { cause: cyclic })],
    ['backtracking bait: a.a.a.', repeated('a.')],
    ["backtracking bait: 'a 'a", repeated("'a ")],
    ['backtracking bait: {"a":{"a":', repeated('{"a":')],
    ['a value in every token', repeated('user bob ')],
    ['huge and cyclic arguments', repeated('bob r bob s '), wide],
    [
      'an aggregate of such errors',
      (call) => new AggregateError(Array.from({ length: 8 }, (_, i) => dense(call * 8 + i))),
    ],
  ];
}

function percentiles(create: (call: number) => unknown, args: unknown): string[] {
  const times = Array.from({ length: WARM_UP_CALLS + HOSTILE_CALLS }, (_, call) => {
    const value = create(call);
    const start = performance.now();
    computeFingerprint(value, { toolName: TOOL, arguments: args });
    return (performance.now() - start) * 1000;
  });
  const sorted = times.slice(WARM_UP_CALLS).sort((a, b) => a - b);
  return [0.5, 0.99].map((share) => (sorted[Math.floor(sorted.length * share)] ?? NaN).toFixed(0));
}

function toolError(text: string) {
  return { isError: true, content: [{ type: 'text', text }] };
}

function textOf(value: unknown): string {
  if (value instanceof Error) return value.stack ?? '';
  return (value as ReturnType<typeof toolError>).content.map(({ text }) => text).join('\n');
}

/** A different word for each number, short enough not to be masked as an id. */
function newWord(index: number): string {
  return index.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'.charAt(Number(digit)));
}

/** The engine joins a concatenation when it is first read, which is the caller's cost and not ours. */
function flat(text: string): string {
  return Buffer.from(text).toString();
}
