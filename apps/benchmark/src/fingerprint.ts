import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { computeFingerprint } from '@x/fingerprint';
import { loadGroups } from '../../../packages/fingerprint/test/failures/load.js';
import { cpuMicros, printTable } from './measure.js';

const FAILURES = new URL('../../../packages/fingerprint/test/failures/', import.meta.url);
/** The cases take turns in sweeps of a few rounds, so that a busy spell cannot cover all the rounds of one. */
const SWEEPS = 25;
const ROUNDS_PER_SWEEP = 8;
const CALLS_PER_ROUND = 1500;
/** A round is timed in laps, each short enough to run now and then without the process being interrupted. */
const CALLS_PER_LAP = 100;
const HOSTILE_CALLS = 2000;
const WARM_UP_CALLS = 300;
/** What V8 compiles on another thread depends on timing, and the speed of the result varies by a tenth. */
const STEADY_COMPILER = '--no-concurrent-recompilation';
const TITLE = 'Fingerprints';
const TOOL = 'search';

interface Case {
  readonly name: string;
  /** The failure and the arguments of a call. Calls are numbered across all rounds. */
  readonly create: (call: number) => { value: unknown; args?: unknown };
}

/** Prints the cost of a fingerprint beside that of a bare SHA-256, and its p99 on hostile input. */
export function benchFingerprint(): void {
  if (process.execArgv.includes(STEADY_COMPILER)) {
    measure();
    return;
  }
  const args = [STEADY_COMPILER, ...process.argv.slice(1, 2), 'fingerprint'];
  const output = execFileSync(process.execPath, args, { encoding: 'utf8' });
  process.stdout.write(output.slice(output.indexOf(TITLE)));
}

function measure(): void {
  const groups = ['call-sites', 'same-site'].flatMap((file) => loadGroups(new URL(`${file}.jsonl`, FAILURES)));
  const recorded = groups.flatMap(({ values }) => values.map((value) => ({ value, args: argumentsOf(value, values) })));
  const replay = (call: number) => recorded[(call % CALLS_PER_ROUND) % recorded.length] ?? { value: undefined };

  printTable([
    [TITLE, 'µs', 'sha256 µs', 'ratio'],
    ...compare([
      { name: 'recorded failures', create: (call) => ({ value: replay(call).value }) },
      { name: 'recorded failures, with arguments', create: replay },
      {
        name: 'a short text, new id each time',
        create: (call) => ({ value: toolError(flat(`User ${call} not found`)) }),
      },
      {
        name: 'a short text, never seen before',
        create: (call) => ({ value: toolError(flat(`Cannot ${newWord(call)} item ${call % CALLS_PER_ROUND}`)) }),
      },
    ]),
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

/** The CPU time of each case, and of hashing the same input. */
function compare(cases: readonly Case[]): string[][] {
  const runs = cases.map((item) => ({ ...item, ours: [] as number[], bare: [] as number[] }));
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const { create, ours, bare } of runs) {
      for (let round = 0; round < ROUNDS_PER_SWEEP; round++) {
        const first = (sweep * ROUNDS_PER_SWEEP + round) * CALLS_PER_ROUND;
        const inputs = Array.from({ length: CALLS_PER_ROUND }, (_, i) => create(first + i));
        const calls = inputs.map(({ value, args }) => ({ value, context: { toolName: TOOL, arguments: args } }));
        const texts = inputs.map(({ value, args }) =>
          args ? flat(textOf(value) + JSON.stringify(args)) : textOf(value),
        );
        timeLaps(ours, calls, ({ value, context }) => computeFingerprint(value, context));
        timeLaps(bare, texts, (text) => createHash('sha256').update(text).digest('hex'));
      }
    }
  }
  const perCall = (laps: readonly number[]) => laps.reduce((sum, lap) => sum + lap) / CALLS_PER_ROUND;
  return runs.map((run) => {
    const [ours, bare] = [perCall(run.ours), perCall(run.bare)];
    return [run.name, ours.toFixed(2), bare.toFixed(2), `${(ours / bare).toFixed(2)}×`];
  });
}

/** Runs one round, and keeps the best time so far of each of its laps. */
function timeLaps<T>(best: number[], inputs: readonly T[], call: (input: T) => unknown): void {
  for (let lap = 0; lap * CALLS_PER_LAP < inputs.length; lap++) {
    const part = inputs.slice(lap * CALLS_PER_LAP, (lap + 1) * CALLS_PER_LAP);
    const start = cpuMicros();
    for (const input of part) call(input);
    best[lap] = Math.min(best[lap] ?? Infinity, cpuMicros() - start);
  }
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
    const start = cpuMicros();
    computeFingerprint(value, { toolName: TOOL, arguments: args });
    return cpuMicros() - start;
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
