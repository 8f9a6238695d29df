import { emptyFolder } from '../../../test/kit/folders.js';
import { answersOf, newSummary } from '../src/report/answers.js';
import { attentionOf } from '../src/report/attention.js';
import { detail, overview } from '../src/report/text.js';
import { Api } from '../src/view/api.js';

let at = Date.now() - 60_000;
const calls = (count, more = {}) =>
  Array.from({ length: count }, () => ({
    ...{ v: 1, type: 'request', at: at++, server: 'desk', version: '1', method: 'tools/call', tool: 'get' },
    ...{ transport: 'stdio', ms: 1, outcome: 'success', ...more },
  }));
const failing = (count, fingerprint, message, more = {}, ofFailure = {}) => {
  const kind = { channel: 'execution', origin: 'tool_error', category: 'internal', signature: 'MCPToolError' };
  return calls(count, { outcome: 'error', failure: { fingerprint, message, ...kind, ...ofFailure }, ...more });
};

function fold(...entries) {
  const summary = newSummary();
  for (const entry of entries.flat()) summary.add(entry);
  const answers = answersOf(summary, []);
  return { summary, answers, items: attentionOf(answers, () => 'noon') };
}
const order = (...entries) => fold(...entries).items.map((it) => `${it.urgent ? '!' : '-'}${it.fingerprint}`);
const details = (...entries) => fold(...entries).items.map((it) => it.details.join(' '));

describe('a failure that came with a new version', () => {
  const old = () => [...failing(9, 'missing', 'Ticket <*> not found'), ...failing(8, 'down', 'Stuck', { tool: 'crm' })];

  test('comes before older ones', () => {
    expect(order(old(), failing(1, 'new', 'Broken', { version: '2' }))).toEqual(['!new', '!down', '-missing']);
  });

  test.each([1, 4])('is not urgent at %i in 200 calls, but still comes before what callers did not find', (count) => {
    const entries = [old(), calls(200 - count, { version: '2' }), failing(count, 'new', 'Broken', { version: '2' })];
    expect(order(...entries)).toEqual(['!down', '-new', '-missing']);
  });

  test('loses its place once a later version is free of it', () => {
    const entries = [old(), failing(1, 'fixed', 'Broken', { version: '2' }), calls(1, { version: '3' })];
    expect(order(...entries)).toEqual(['!down', '-missing', '-fixed']);
  });

  test('is found among hundreds of more frequent ones', () => {
    const many = Array.from({ length: 250 }, (_, n) => failing(2, `old${n}`, 'Stuck')).flat();
    expect(order(many, failing(1, 'new', 'Broken', { version: '2' })).find((it) => it[0] === '-')).toBe('-new');
  });
});

describe('a failure that has stopped', () => {
  const broken = () => [...calls(50), ...failing(30, 'a', 'Broken', { version: '2' })];

  test.each([
    ['a fix', { version: '3' }],
    ['a rollback', { version: '1' }],
    ['an hour', { version: '2', at: Date.now() + 3_600_000 }],
  ])('is neither urgent nor a regression after %s, in whichever order the entries are read', (_, more) => {
    const entries = [...broken(), ...calls(50, more)];
    for (const all of [entries, entries.toReversed()]) {
      const [item] = fold(all).items;
      expect(item).toMatchObject({ urgent: false, regression: false });
      expect(item.details).toContain(
        'From noon to noon, first in version 2. It has stopped: the last 50 calls were free of it.',
      );
    }
  });

  test.each([
    ['a few calls of a new version', 9, { version: '3' }],
    ['many calls in the next moment', 50, { version: '2' }],
  ])('is still urgent after %s', (_, count, more) => expect(order(broken(), calls(count, more))).toEqual(['!a']));

  test('is not taken for one if it is too rare to have come again', () => {
    const rare = [0, 1, 2].flatMap(() => [...calls(499), ...failing(1, 'a', 'Broken')]);
    expect(details(rare, calls(100, { version: '2' }))).toEqual(['Since noon, in version 1.']);
  });

  test('is not taken for one between two runs of an hourly job', () => {
    const runs = [0, 1, 2, 3].flatMap((hour) => failing(20, 'a', 'Broken', { at: hour * 3_600_000 }));
    expect(order(runs, calls(20, { at: 3.3 * 3_600_000 }))).toEqual(['!a']);
  });

  test('may be a hang or a crash', () => {
    const crash = calls(1, {
      type: 'late',
      tool: undefined,
      findings: [{ kind: 'crash', event: 'e', message: 'Crashed' }],
    });
    const entries = [calls(40, { outcome: 'cancelled' }), crash];
    const urgency = (...later) => fold(...entries, ...later).items.map(({ urgent }) => urgent);
    expect([urgency(), urgency(calls(30, { version: '2' }))]).toEqual([
      [true, true],
      [false, false],
    ]);
  });
});

test('a long healthy history does not hide an outage', () => {
  const entries = [calls(2000), failing(60, 'a', 'Down')];
  expect([order(...entries), details(...entries)]).toEqual([
    ['!a'],
    ['Since noon, in version 1. It was in 60 of the last 100 calls.'],
  ]);
});

test('a long healthy history does not hide a hang', () => {
  expect(fold(calls(500), calls(60, { outcome: 'cancelled' })).items).toMatchObject([
    { urgent: true, title: 'Callers gave up on get in 60 of 560 calls' },
  ]);
});

test('a tool that fails on most calls is urgent as a whole, if none of its many failures is', () => {
  const ways = (count) => Array.from({ length: count }, (_, n) => failing(2, `way${n}`, 'Stuck')).flat();
  const urgent = (...entries) => fold(...entries).items.flatMap((it) => (it.urgent ? it.title : []));
  expect(urgent(calls(10), ways(10))).toEqual(['get failed in 20 of 30 calls, in 10 ways']);
  expect(urgent(calls(30), ways(10))).toEqual([]);
  expect(urgent(ways(10), failing(10, 'a', 'Down'))).toEqual(['get failed in 10 of 30 calls']);
});

describe('after a breaking change in version 2', () => {
  const itemOf = (drift, ...entries) => {
    const change = {
      server: 'desk',
      tool: 'get',
      at: at++,
      version: '2',
      previousVersion: '1',
      breaking: true,
      ...drift,
    };
    const answers = answersOf(fold(...entries).summary, [change]);
    return attentionOf(answers, () => 'noon').find(({ fingerprint }) => fingerprint);
  };
  const refused = (version, path) => failing(1, 'a', 'Bad', { version }, { category: 'validation', paths: [path] });

  test.each([
    ['is older, and about another argument', '1', 'date', false],
    ['is older, and about the argument that changed', '1', 'city', true],
    ['came with that version', '2', 'date', true],
  ])('a refusal that %s', (_, since, path, isBlamed) => {
    const { advice } = itemOf(
      { type: 'field_removed', paths: ['input.city'] },
      refused(since, path),
      refused('2', path),
    );
    expect(advice.startsWith('Callers still send the old arguments')).toBe(isBlamed);
  });

  test('calls of an unknown name are tied to the tool that went', () => {
    const unknown = failing(
      3,
      'a',
      'Unknown tool',
      { tool: '_OTHER', version: '2' },
      { channel: 'protocol.not_found' },
    );
    expect(itemOf({ type: 'tool_removed', paths: [] }, unknown).details[0]).toContain('may still call get');
  });
});

test("a client's timeouts and its server's abandoned loop are one item", () => {
  const findings = [{ kind: 'loop', event: 'loop', message: 'Given up on', tool: 'get', loopKind: 'abandoned' }];
  const timeouts = failing(3, 'a', 'Timed out', { twinAt: 0 }, { origin: 'transport', category: 'timeout' });
  expect(order(calls(3, { outcome: 'cancelled', findings }), timeouts)).toEqual(['!a']);
});

test('a tool that never finds anything is urgent', () => {
  expect(order(failing(10, 'a', 'ENOENT: no such file or directory, open <*>'))).toEqual(['!a']);
});

test.each([
  ['Error executing tool user: <*>', {}, true],
  ['Error calling tool <*>: <*>', {}, true],
  ['MCP error -32603: KeyError: <*>', {}, true],
  [undefined, {}, true],
  ['Error executing tool user: <*>', { text: "Error executing tool user: 'owner'" }, false],
  ['Error executing tool user:', { opaque: true }, false],
  ['Error executing tool user: Ticket <*> not found', {}, false],
])('%j with %j says how to see the real text: %s', (message, more, says) => {
  expect(details(failing(1, 'a', message, {}, more))[0].includes('OTEL_MCP_ERROR_RECORDING=full')).toBe(says);
});

test('failures of one tool that read the same say how to see the real text', () => {
  const message = 'no such table: <*>';
  const all = details(failing(3, 'a', message), failing(2, 'b', message), failing(1, 'c', message, { tool: 'other' }));
  expect(all.map((it) => it.includes('OTEL_MCP_ERROR_RECORDING=full'))).toEqual([true, true, false]);
});

test.each([
  [{ caller: 'ann' }, { caller: 'ann' }, 'From caller ann.'],
  [{ caller: 'ann' }, {}, 'From caller ann (3 calls) and from unidentified callers (2 calls).'],
  [{ client: 'bot' }, {}, 'From the client bot in 3 calls.'],
  [{ transport: 'http' }, { transport: 'http' }, 'Calls over stateless HTTP do not name their client.'],
  [{ transport: 'http', caller: 'ann', callerSource: 'session' }, { caller: 'ann' }, 'From caller ann.'],
])('three calls with %j and two with %j: %s', (some, others, who) => {
  expect(details(failing(3, 'a', 'Stuck', some), failing(2, 'a', 'Stuck', others))).toEqual([
    `Since noon, in version 1. ${who}`,
  ]);
});

test('a made-up name is said to be left out', () => {
  const entries = failing(1, 'a', 'Unknown tool', { tool: '_OTHER' }, { channel: 'protocol.not_found' });
  expect(details(entries)[0]).toContain("is the caller's content");
});

test('a failure in full names a class only if one was thrown', () => {
  const thrown = { origin: 'thrown', signature: 'TypeError@load:3' };
  const { answers } = fold(failing(2, 'a', 'Stuck'), failing(1, 'b', 'Stuck', {}, thrown));
  const [returned, raised] = answers.failures.map((it) => detail(it, answers).join('\n'));
  expect(returned).toMatch(/How +The tool returned an error\nCategory/);
  expect(raised).toMatch(/Thrown +TypeError at load:3/);
});

test('report and the viewer give the same count of failures', async () => {
  const entries = [
    ...failing(3, 'a', 'Stuck'),
    ...failing(2, 'b', 'Error', { outcome: 'success' }, { channel: 'unflagged' }),
  ];
  const { answers, summary } = fold(entries);
  expect(overview(answers, summary, false)[0]).toContain('5 failed (2 of them suspected)');
  const lines = entries.map((it) => `${JSON.stringify(it)}\n`).join('');
  const folder = emptyFolder({ [`mcp-journal-v1-${at}-0123abcd.jsonl`]: lines }).path;
  const reply = await new Api({ folder, demo: false, run: [] }).answer('overview', new URLSearchParams(), undefined);
  expect(reply.data).toMatchObject({ sums: { failures: 5, suspected: 2 } });
});
