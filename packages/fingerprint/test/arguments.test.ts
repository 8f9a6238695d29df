import { join } from 'node:path';
import fc from 'fast-check';
import { computeFingerprint } from '../src/index.js';
import { loadGroups } from './failures/load.js';
import { normalized, toolError } from './values.js';

const withArguments = (value: unknown, args: unknown) =>
  computeFingerprint(value, { arguments: args }).inputs.normalizedMessage;

const VALUES = [
  'basil',
  'Mohammed',
  'lemon tart',
  'any mangoes?',
  'Q3 budget (final)',
  "Ana's list, v2",
  '東京',
  '顧客リスト.md',
  'Überblick für Kunden',
  '🙂',
  'v2',
  'a.b',
  'count(rows)',
  'project plan',
];

describe('an echoed argument is masked', () => {
  test.each([
    'Cannot water % today',
    'Could not subscribe to %',
    '% has no owner',
    "Cannot ship '%' twice",
    'Invalid argument: %',
    'Sync failed\n  while reading %\n  at last',
    '{"error":"Cannot water % today"}',
  ])('in %j', (template) => {
    const messages = VALUES.map((value) => withArguments(toolError(template.replace('%', value)), { plant: value }));
    expect([...new Set(messages)]).toEqual([expect.stringContaining('<*>')]);
  });

  test.each(['Could not open %', '% is not a directory', 'Cannot find a page named %', 'Not allowed on indices [%]'])(
    'in %j, also if it is a common word',
    (template) => {
      const messages = ['report', 'backup', 'UPPER'].map((path) =>
        withArguments(template.replace('%', path), { path }),
      );
      expect(messages).toEqual(Array(3).fill(normalized(template.replace('%', '7'))));
    },
  );

  test("in quotes after its argument's name, unless it is a basic word", () => {
    const messages = ['Widget', 'Certificate'].map((kind) => withArguments(`No matches for kind "${kind}"`, { kind }));
    expect(messages).toEqual(Array(2).fill('No matches for kind <*>'));
    expect(withArguments("The id has type 'string'", { type: 'string' })).toBe("The id has type 'string'");
  });

  test.each<[string, string, unknown, string]>([
    [
      'deep in the arguments',
      'Cannot water basil today',
      { beds: [{ plants: ['mint', 'basil'] }] },
      'Cannot water <*> today',
    ],
    ['that is all the arguments', 'Cannot water basil today', 'basil', 'Cannot water <*> today'],
    ['that was trimmed', 'Cannot water basil today', { plant: ' basil\r\n' }, 'Cannot water <*> today'],
    ['in another case', 'Cannot water BASIL today', { plant: 'basil' }, 'Cannot water <*> today'],
    [
      'of common words',
      'Invalid range format: first ten rows',
      { range: 'first ten rows' },
      'Invalid range format: <*>',
    ],
    ['that JSON escaped', '{"error":"Cannot water \\u6771\\u4eac today"}', { plant: '東京' }, 'Cannot water <*> today'],
    ['in a sentence without spaces', '用户张三不存在', { user: '张三' }, '用户<*>不存在'],
    ['of several lines', 'Cannot run one()\ntwo(): too deep', { code: 'one()\ntwo()' }, 'Cannot run <*>: too deep'],
    [
      'that is huge',
      `Cannot run ${'ab cd '.repeat(1e5)}x: too deep`,
      { code: `${'ab cd '.repeat(1e5)}x` },
      'Cannot run <*>: too deep',
    ],
  ])('%s', (_, message, args, expected) => {
    expect(withArguments(message, args)).toBe(expected);
  });

  test('in a cause, and before the category is chosen', () => {
    expect(withArguments(new Error('Failed', { cause: 'Cannot water basil today' }), ['basil'])).toBe(
      'Failed <- Cannot water <*> today',
    );
    expect(computeFingerprint('Cannot add Timeout memo now', { arguments: ['Timeout memo'] }).category).toBe(
      'internal',
    );
  });

  test('only as a whole token', () => {
    expect(withArguments('Cannot water basilicas or xlemon tarts', ['basil', 'lemon tart'])).toBe(
      'Cannot water basilicas or xlemon tarts',
    );
  });
});

describe('a value that is also part of the sentence', () => {
  const COMMON = ['file', 'not', 'a', '0', 'found', 'name', 'error', 'basil'];

  test.each(['File not found: %', 'File % not found', "No such file or directory, open '%'", 'Invalid name: %'])(
    'does not split %j',
    (template) => {
      const messages = COMMON.map((value) => withArguments(template.replace('%', value), { name: value }));
      expect([...new Set(messages)]).toEqual([normalized(template.replace('%', '7'))]);
    },
  );

  test.each([
    'File not found',
    'The path is not a file',
    'Could not read file',
    'Failed to delete: permission denied',
    'Database error: timeout',
    'Request failed with status code 404',
    'Process exited with code 0',
    'connect ECONNREFUSED',
    "Cannot read properties of undefined (reading 'name')",
    'Invalid input: expected string, received undefined at nickname',
    "'nickname' is a required property",
    'Invalid option: expected one of "name"|"size" at sortBy',
    'Rate limit exceeded, please try again later',
    'Could not find an exact match',
    '文件不存在',
  ])('changes nothing in %j', (message) => {
    const words = message.match(/[\p{L}\d]+/gu)!;
    const pairs = words
      .slice(1)
      .map((word, i) => `${words[i]} ${word}`)
      .filter((pair) => !pair.startsWith('at '));
    const changing = [...words, ...pairs, message, ':', ' ', '', 0, 404].filter(
      (query) => withArguments(message, { query }) !== normalized(message),
    );
    expect(changing).toEqual([]);
  });

  test('does not merge the failures of a tool that fails with the text it is given', () => {
    for (const text of ['Stripe is down', 'kaboom'])
      for (const message of [text, `Error: ${text}`])
        expect(withArguments(message, { text })).toBe(normalized(message));
  });
});

test('a recorded failure that was grouped right keeps its fingerprint when what varies in it is passed', () => {
  const wordsOf = (value: any): string[] =>
    (value.message ?? value.content?.[0]?.text ?? value).split(/[\s'"`,()[\]]+/);
  const moved = ['call-sites', 'same-site', 'messages', 'echoes']
    .flatMap((set) => loadGroups(join(__dirname, 'failures', `${set}.jsonl`)))
    .filter(({ values }) => new Set(values.map((value) => computeFingerprint(value).fingerprint)).size === 1)
    .filter(({ values }) =>
      values.some((value) => {
        const varying = wordsOf(value).filter(
          (word) => values.filter((other) => wordsOf(other).includes(word)).length === 1,
        );
        return (
          withArguments(
            value,
            varying.map((word) => word.replace(/[.:;]$/, '')).filter((word) => /^[\w-]+$/.test(word)),
          ) !== normalized(value)
        );
      }),
    );
  // This one has its value on a line of its own, which is dropped as a repeat once it is masked.
  expect(moved.map(({ group }) => group)).toEqual(['py-jsonschema-type']);
});

describe('work on the arguments is bounded', () => {
  test('in an endless or cyclic value', () => {
    let reads = 0;
    const endless = (): object => ({
      get left() {
        reads++;
        return endless();
      },
      get right() {
        reads++;
        return endless();
      },
    });
    const cyclic: any = { plant: 'basil', tree: endless(), many: Array(1e6).fill('mint') };
    cyclic.self = cyclic;
    expect(withArguments('Cannot water basil today', cyclic)).toBe('Cannot water <*> today');
    expect(reads).toBeLessThanOrEqual(256);
  });

  test('and a value that cannot be read costs no fingerprint', () => {
    const { proxy, revoke } = Proxy.revocable({}, {});
    revoke();
    expect(computeFingerprint('Boom', { arguments: proxy })).toEqual(computeFingerprint('Boom'));
  });
});

test('arguments that a message does not hold change nothing', () => {
  const message = 'User 4 not found';
  const holdsNoPart = (args: unknown) => !/user|not|found|4/i.test(JSON.stringify(args));
  fc.assert(
    fc.property(fc.jsonValue().filter(holdsNoPart), (args) => {
      expect(computeFingerprint(message, { arguments: args })).toEqual(computeFingerprint(message));
    }),
    { seed: 20270102, numRuns: 500 },
  );
});
