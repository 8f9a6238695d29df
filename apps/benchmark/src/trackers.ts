import { createMemoryStore } from '@x/registry';
import { Caller, THRASH_DEFAULTS, trackDrift, trackThrash } from '@x/trackers';
import { cpuMicros, medians, printTable } from './measure.js';

const ROUNDS = 21;

function timed(count: number, operation: () => unknown): () => number {
  return () => {
    const start = cpuMicros();
    for (let n = 0; n < count; n++) operation();
    return (cpuMicros() - start) / count;
  };
}

/** One more failure by each of `episodes` callers in turn. */
function failures(episodes: number) {
  const store = createMemoryStore();
  let now = 0;
  return timed(20_000, () => {
    const ids = { outcome: 'error' as const, fingerprint: 'f', argumentsDigest: 'a', traceId: '', spanId: '' };
    const call = Object.assign(ids, { badInput: false, startedAt: now, tokens: 0, costUsd: 0 });
    return trackThrash(store, new Caller(now % episodes).key('tool'), call, now++, THRASH_DEFAULTS);
  });
}

/** A listing of `count` tools, of which `changed` have a new description each time. */
function listings(count: number, changed: number) {
  const store = createMemoryStore();
  const inputSchema = {
    type: 'object',
    properties: { query: { type: 'string' }, limit: { type: 'number' } },
    required: ['query'],
  };
  let version = 0;
  return timed(Math.ceil(5000 / count), () => {
    const tools = Array.from({ length: count }, (_, n) => ({
      name: `tool ${n} of ${count}, ${changed}`,
      description: n < changed ? `Version ${version++}.` : 'Searches.',
      inputSchema,
    }));
    return trackDrift(store, { namespace: 'bench', view: 'all', tools, complete: true }, 0);
  });
}

/** Prints how the trackers' own cost grows. */
export async function benchTrackers(): Promise<void> {
  const cases = Object.entries({
    'a failure among 10 live episodes': failures(10),
    'a failure among 10,000 live episodes': failures(10_000),
    'a listing of 50, unchanged': listings(50, 0),
    'a listing of 500, unchanged': listings(500, 0),
    'a listing of 50, all changed': listings(50, 50),
    'a listing of 500, all changed': listings(500, 500),
  });
  // In pairs, since definitions that keep changing would push the unchanged ones out of memory.
  const micros: number[] = [];
  for (let at = 0; at < cases.length; at += 2)
    micros.push(...(await medians(cases.slice(at, at + 2), ROUNDS, ([, run]) => run())));
  printTable([['Trackers alone', 'CPU µs'], ...cases.map(([name], at) => [name, micros[at]?.toFixed(1) ?? ''])]);
}
