import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { compareLocks } from '../src/pins/compare.js';
import { formatLock, readLock } from '../src/pins/lock.js';
import { pinTracker } from '../src/pins/tracker.js';

/** Users keep files like this one, so it is never edited. */
const EXAMPLE = readFileSync(join(__dirname, 'fixtures/lock-version-1.txt'), 'utf8');

const lockOf = (tools, conditional = []) => ({
  era: 'legacy' as const,
  tools: new Map<string, any>(tools.map((tool) => [tool.name, tool])),
  conditionalTools: new Set<string>(conditional),
});

const LOCK = lockOf(
  [
    {
      inputSchema: { type: 'object' },
      name: 'sample',
      _meta: { key: 'left out' },
      execution: { taskSupport: 'optional' },
    },
    {
      annotations: { readOnlyHint: false },
      description: 'Pays in €.\u200b\u{e0041}',
      inputSchema: { type: 'object', required: ['order', 'card'], properties: { order: {}, card: { type: 'string' } } },
      name: 'pay',
      outputSchema: { type: 'object' },
      title: 'Pay',
    },
  ],
  ['sample'],
);

test('version 1 is written and read as in the example', () => {
  expect(formatLock(LOCK)).toBe(EXAMPLE);
  expect(compareLocks(readLock(EXAMPLE), LOCK)).toEqual([]);
});

test.each([
  ['a BOM and CRLF', `\uFEFF${EXAMPLE.replaceAll('\n', '\r\n')}`],
  ['bytes with a BOM', Buffer.from(`\uFEFF${EXAMPLE}`)],
  ['tabs', JSON.stringify(JSON.parse(EXAMPLE), undefined, '\t')],
  ['parsed JSON in another order', { ...JSON.parse(EXAMPLE), tools: JSON.parse(EXAMPLE).tools.reverse() }],
])('%s reads the same', (_name, content) => {
  expect(formatLock(readLock(content))).toBe(EXAMPLE);
});

test.each([
  ['is empty', ' \n'],
  ['not valid JSON at line 3', EXAMPLE.replace('1,', '1')],
  ["'/' is not expected", `// Ours\n${EXAMPLE}`],
  ['merge conflict at line 2', '{\n<<<<<<< HEAD'],
  ['saved as UTF-8', Buffer.from(`\uFEFF${EXAMPLE}`, 'utf16le')],
  ["a file's name", './mcp-tools.lock.json'],
  ['no "lockVersion"', { tools: [] }],
  ['no "lockVersion"', null],
  ['version 2, from a newer release', { lockVersion: 2 }],
  ['"era"', { lockVersion: 1, tools: [] }],
  ['"tools" is not a list', { lockVersion: 1, era: 'modern', tools: {} }],
  ['tools[0] has no name', { lockVersion: 1, era: 'modern', tools: [{}] }],
  ['tools[1] has the name of an earlier', { lockVersion: 1, era: 'modern', tools: [{ name: 'a' }, { name: 'a' }] }],
])('a broken one is refused with: %s', (cause, content) => {
  expect(() => pinTracker.option.check(content, 'options.pins')).toThrow(cause);
});

test('any definition comes back from the file as it went in', () => {
  const text = fc.string({ unit: 'binary' });
  fc.assert(
    fc.property(text, text, fc.jsonValue({ stringUnit: 'binary' }), (name, description, inputSchema) => {
      const tool = { name, description, inputSchema };
      const file = formatLock(lockOf([tool]));
      expect(file).not.toMatch(/\p{Cf}/u);
      expect(readLock(Buffer.from(file)).tools.get(name)).toEqual(JSON.parse(JSON.stringify(tool)));
    }),
    { seed: 1 },
  );
});

test('the same content is read once, however often the options are resolved', () => {
  for (const pins of [EXAMPLE, JSON.parse(EXAMPLE)])
    expect(pinTracker.configure(pins)).toBe(pinTracker.configure(pins));
});
