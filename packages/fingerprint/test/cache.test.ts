import { memoize } from '../src/cache.js';
import { computeFingerprint } from '../src/index.js';

test('texts that differ in one place only are all remembered', () => {
  const compute = jest.fn((text: string) => text.toUpperCase());
  const remembered = memoize(compute);
  const texts = Array.from({ length: 500 }, (_, i) => `at load (orders.js:${100 + i}:1)`.padEnd(900, ' at run'));
  // The first few move to another slot once theirs is crowded.
  for (const text of [...texts, ...texts]) remembered(text);
  compute.mockClear();
  expect(texts.map(remembered)).toEqual(texts.map((text) => text.toUpperCase()));
  expect(compute).not.toHaveBeenCalled();
});

test('a full cache forgets', () => {
  const compute = jest.fn((text: string) => text.length);
  const remembered = memoize(compute);
  for (let i = 0; i < 2000; i++) remembered(`text ${i}`);
  compute.mockClear();
  remembered('text 0');
  expect(compute).toHaveBeenCalledTimes(1);
});

test('failures with one root cause keep their own fingerprints when they come again', () => {
  const root = (fields = {}) => Object.assign(new Error('socket hang up'), { stack: '' }, fields);
  const wrap = (message: string, cause: Error) => Object.assign(new Error(message, { cause }), { stack: '' });
  const calls: Parameters<typeof computeFingerprint>[] = [
    [root()],
    [root({ code: 'ECONNRESET' })],
    [root({ status: 502 })],
    [root({ name: 'FetchError' })],
    [root({ errors: [new Error('disk is full')] })],
    [root({ errors: [new Error('disk is missing')] })],
    [wrap('Cannot load', root())],
    [wrap('Cannot save', root())],
    [wrap('Cannot save', wrap('Cannot load', root()))],
    [root(), { origin: 'transport' }],
    [root(), {}, { classifiers: [{ name: 'mine', match: () => true }] }],
    ...Array.from({ length: 200 }, (_, i) => [root(), { toolName: `tool_${i}` }] as [Error, { toolName: string }]),
  ];
  const identify = () => calls.map((call) => computeFingerprint(...call).fingerprint);
  const first = identify();
  expect(new Set(first).size).toBe(calls.length);
  expect(identify()).toEqual(first);
});
