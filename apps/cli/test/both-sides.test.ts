import fc from 'fast-check';
import { flush, instrumentMcpClient, instrumentMcpServer } from '@x/mcp-instrument';
import { ask, call, failed, serverWith, text } from '../../../packages/mcp-instrument/test/kit/sdks.js';
import { serve, TOPOLOGIES } from '../../../packages/mcp-instrument/test/kit/topologies.js';
import { emptyFolder } from '../../../test/kit/folders.js';
import { until } from '../../../test/kit/until.js';
import { MergedReader } from '../src/journal/merged.js';
import { Pairing } from '../src/journal/pairing.js';
import { Timeline } from '../src/journal/timeline.js';
import { answersOf, newSummary } from '../src/report/answers.js';
import { Api } from '../src/view/api.js';
import { behindRun, connectTo, runToEnd, SHOP } from './kit/command.js';
import { call as entry, journalOf } from './kit/view.js';

function answersIn(folder) {
  const summary = newSummary();
  new MergedReader(folder).read((it) => (it.type === 'request' || it.type === 'late') && summary.add(it));
  return answersOf(summary, []);
}
const countsOf = ({ tools }) => Object.fromEntries(tools.map(({ name, calls, failures }) => [name, [calls, failures]]));
const USAGE = { _meta: { model: 'gpt-4o', usage: { prompt_tokens: 12_000, completion_tokens: 500 } } };

test.each(TOPOLOGIES)('$name: each call, failure, dollar and loop counts once, and a timeout is kept', async (on) => {
  const journal = emptyFolder().path;
  let [started, release] = [false, undefined];
  const released = new Promise((resolve) => (release = resolve));
  const tools = {
    paid: () => text('ok', USAGE),
    declined: () => failed('The card was declined'),
    broken: () => Promise.reject(new RangeError('Too far')),
    slow: () => ((started = true), released.then(() => text('late'))),
  };
  const options = { journal, instanceKey: on.name, assumeSingleSession: true };
  const served = await serve(on, () => instrumentMcpServer(serverWith(on.sdk, tools), options));
  await call(await served.connect(), 'paid');
  const client = await served.connect({ prepare: (it) => instrumentMcpClient(it, { journal }) });
  await Promise.all(Array.from({ length: 20 }, (_, n) => call(client, 'paid', { n })));
  for (let n = 0; n < 3; n++) await call(client, 'declined');
  await call(client, 'broken');
  const deadline = new AbortController();
  const asked = ask(client, 'tools/call', { name: 'slow', arguments: {} }, { signal: deadline.signal });
  await until(() => started);
  deadline.abort('Request timed out');
  await asked;
  release();
  await until(async () => (await flush(), countsOf(answersIn(journal)).slow));

  const answers = answersIn(journal);
  expect(countsOf(answers)).toEqual({ paid: [21, 0], declined: [3, 3], broken: [1, 1], slow: [1, 1] });
  expect(answers.tools[0]).toMatchObject({ tokens: 21 * 12_500, usd: expect.closeTo(21 * 0.035) });
  expect(answers.failures).toMatchObject([
    { tool: 'declined', count: 3 },
    { tool: 'broken', count: 1, origin: 'thrown' },
    { tool: 'slow', count: 1, category: 'timeout' },
  ]);
  expect(answers.findings).toMatchObject([{ kind: 'loop', tool: 'declined', count: 1 }]);
});

test('a client in front of run: a crash in a call counts once', async () => {
  const journal = emptyFolder().path;
  const client = await connectTo('legacy', behindRun(SHOP, '--journal', journal), {}, (it) =>
    instrumentMcpClient(it, { journal }),
  );
  await client.listTools();
  for (const card of ['a', 'b']) await call(client, 'pay', { card });
  await call(client, 'exit', { code: 3 });
  await flush();
  const answers = JSON.parse(runToEnd(['report', '--json', '--journal', journal]).stdout);
  expect(countsOf(answers)).toEqual({ pay: [2, 2], exit: [1, 1] });
  expect([answers.requests, answers.failures.map(({ count }) => count)]).toEqual([5, [2, 1]]);
});

const failure = (fingerprint, origin = 'tool_error') => ({
  outcome: 'error',
  failure: { fingerprint, channel: 'execution', origin },
});
const TIMEOUT = { ...failure('timeout', 'transport'), errorType: 'timeout' };

test('whatever the overlap of calls and the order of files, the totals are those of what happened', () => {
  const happening = fc.record({
    at: fc.nat(300),
    there: fc.nat(20),
    ms: fc.nat(200),
    back: fc.nat(20),
    tool: fc.constantFrom('a', 'b'),
    idTag: fc.nat(3),
    process: fc.nat(2),
    ending: fc.constantFrom('ok', 'paid', 'failed', 'timeout', 'plain client', 'unreachable'),
  });
  fc.assert(
    fc.property(
      fc.array(happening, { maxLength: 150, size: 'max' }),
      fc.shuffledSubarray([0, 1, 2, 3, 4, 5, 6, 7], { minLength: 8 }),
      fc.constantFrom(['server'], ['command'], ['server', 'command']),
      (all, order, writers) => {
        const files = order.map(() => []);
        for (const { at, there, ms, back, tool, idTag, process, ending } of all) {
          const both = {
            tool,
            idTag,
            ...(ending === 'paid' && { usd: 1 }),
            ...(ending === 'failed' && failure('reply')),
          };
          const client = { ...both, side: 'client', at, ms: there + ms + back };
          const server = { ...both, at: at + there, ms };
          const command = { ...server, side: 'command', at: at + (there >> 1), ms: there - (there >> 1) + ms };
          if (ending === 'timeout') {
            Object.assign(client, TIMEOUT);
            for (const it of [server, command]) Object.assign(it, { outcome: 'cancelled' });
          }
          if (ending === 'unreachable') Object.assign(client, failure('refused', 'transport'), { at: at + 60_000 });
          const sawIt = ending === 'unreachable' ? [] : writers;
          if (sawIt.includes('server')) files[3 + (at % 3)].push(entry(server));
          if (sawIt.includes('command')) files[6 + (at % 2)].push(entry(command));
          if (ending !== 'plain client') files[process].push(entry(client));
        }
        const [pairing, summary] = [new Pairing(), newSummary()];
        for (const file of order) {
          for (const it of files[file].sort((a, b) => a.at + a.ms - b.at - b.ms)) {
            const news = pairing.newsIn(it);
            if (news) summary.add(news);
          }
        }
        const count = (...endings) => all.filter(({ ending }) => endings.includes(ending)).length;
        const sum = (key) => summary.tools.reduce((total, tool) => total + (tool[key] ?? 0), 0);
        const failures = count('failed', 'timeout', 'unreachable');
        expect([sum('calls'), sum('failures'), summary.failed, sum('usd')]).toEqual([
          all.length,
          failures,
          failures,
          count('paid'),
        ]);
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});

test('calls that only one side journaled all count, and so does a price that only the client knows', () => {
  const tokens = { inputTokens: 10, outputTokens: 0 };
  const journal = journalOf([entry({ at: 1000 }), entry({ at: 2001, ms: 1, ...tokens })]);
  journal.add([entry({ at: 1500, side: 'client' }), entry({ at: 2000, side: 'client', ...tokens, usd: 2 })], 1);
  expect(answersIn(journal.path).tools).toMatchObject([{ calls: 3, tokens: 10, usd: 2 }]);
});

test.each([
  ['ids', {}, { side: 'command', idTag: 2 }],
  ['ids', { side: 'command' }, { side: 'client', idTag: 2 }],
  ['clients', { side: 'command', client: 'ann' }, { side: 'client', client: 'bob' }],
])('calls with other %s all count, however they overlap: %j and %j', (_, first, second) => {
  const calls = (more) =>
    Array.from({ length: 50 }, (_, n) =>
      entry({ at: 1000 + n, ms: 300, idTag: 1, usd: 1, ...failure('reply'), ...more }),
    );
  const journal = journalOf(calls(first));
  journal.add(calls(second), 1);
  expect(answersIn(journal.path).tools).toMatchObject([{ calls: 100, failures: 100, usd: 100 }]);
});

test("a client's loop of timeouts and its server's loop of abandoned calls are one", () => {
  const loop = (loopKind) => ({ findings: [{ kind: 'loop', event: 'loop', message: '', tool: 'search', loopKind }] });
  const journal = journalOf([entry({ at: 1001, outcome: 'cancelled', ...loop('abandoned') })]);
  journal.add([entry({ at: 1000, side: 'client', ...TIMEOUT, ...loop('identical') })], 1);
  expect(answersIn(journal.path).findings).toMatchObject([{ loopKind: 'abandoned', count: 1 }]);
});

test('a crash counts once, though the server took seconds to end', () => {
  const crash = { type: 'late', tool: undefined, findings: [{ kind: 'crash', event: 'crash', message: 'It crashed' }] };
  const journal = journalOf([entry({ ...crash, at: 1000 })]);
  journal.add([entry({ ...crash, at: 6020, side: 'command' })], 1);
  expect(answersIn(journal.path).findings).toMatchObject([{ kind: 'crash', count: 1 }]);
});

test('a default name that the command has replaced still pairs', () => {
  const journal = journalOf([entry({ at: 1001, server: 'notes', outcome: 'cancelled' })]);
  journal.add([entry({ at: 1000, server: 'FastMCP-1a2b', side: 'client', ...TIMEOUT })], 1);
  expect(answersIn(journal.path).tools).toMatchObject([{ server: 'notes', calls: 1, failures: 1 }]);
});

test("behind a gateway, the gateway's account of a call stands", () => {
  const journal = journalOf([entry({ at: 1000, side: 'client', ...failure('seen') })]);
  journal.add(
    [entry({ at: 1002, ms: 1, side: 'client', server: 'upstream' }), entry({ at: 1001, ...failure('thrown') })],
    1,
  );
  expect(answersIn(journal.path).failures).toMatchObject([{ fingerprint: 'thrown', count: 1 }]);
});

test('a reader that stops at a client goes on at the right byte, past long lines, damage and wide characters', () => {
  const long = { arguments: 'é😀'.repeat(30_000) };
  const journal = journalOf([entry({ at: 1000, ...long }), 'damage', entry({ at: 2000, tool: 'sök' })]);
  journal.add([entry({ at: 2000, tool: 'sök', side: 'client' }), entry({ at: 9000, side: 'client', ...long }), null]);
  const [reader, times] = [new MergedReader(journal.path), []];
  for (let n = 0; n < 2; n++) reader.read(({ at }) => times.push(at));
  expect([times, reader.skippedLines]).toEqual([[1000, 2000, 9000], 2]);
});

test('view counts and lists a call once, whichever side writes first and however late the other does', async () => {
  const journal = journalOf();
  const api = new Api({ folder: journal.path, demo: false, run: [] });
  const data = async (view) => (await api.answer(view, new URLSearchParams(), undefined)).data as any;
  const seen = async () => {
    const [{ sums }, { calls }] = [await data('overview'), await data('calls')];
    return [sums.calls, sums.failures, calls.map(({ outcome }) => outcome)];
  };
  const at = Date.now();
  journal.add([entry({ at, side: 'client', ...TIMEOUT })], 1);
  expect(await seen()).toEqual([1, 1, ['error']]);
  journal.add([entry({ at: at + 1 }), entry({ at: at + 101, outcome: 'cancelled' })]);
  expect(await seen()).toEqual([2, 1, ['cancelled', 'error']]);
  journal.add([entry({ at: at + 100, side: 'client', ...TIMEOUT })], 1);
  expect(await seen()).toEqual([2, 2, ['error', 'error']]);
});

test("in view, a server's account stands if it is written just after the command's", async () => {
  const journal = journalOf([entry({ at: 1000 })]);
  const api = new Api({ folder: journal.path, demo: false, run: [] });
  const at = Date.now();
  journal.add([entry({ at, side: 'command', ...failure('seen') })], 1);
  const answer = api.answer('calls', new URLSearchParams(), undefined);
  setImmediate(() => journal.add([entry({ at: at + 1, ...failure('thrown') })]));
  const { calls } = (await answer).data as any;
  expect(calls.filter((it) => it.at > 1000).map((it) => it.failure.fingerprint)).toEqual(['thrown']);
});

test('a timeline gives back each of thousands of spans that came in any order, and forgets only old ones', () => {
  const starts = Array.from({ length: 5000 }, (_, n) => ((n * 7919) % 5000) * 10);
  const timeline = new Timeline();
  for (const start of starts) timeline.add(start, start + 3, start);
  const forgotten = timeline.forgetBefore(20_000);
  const found = starts.filter((start) => {
    const span = timeline.overlapping(start + 2, start + 19, (tag) => tag === start);
    if (span) timeline.remove(span);
    return span?.from === start;
  });
  expect(forgotten).toBeGreaterThan(1400);
  expect(forgotten).toBeLessThanOrEqual(2000);
  expect([found, timeline.overlapping(0, Infinity, () => true)]).toEqual([
    starts.filter((it) => it >= forgotten * 10),
    undefined,
  ]);
});
