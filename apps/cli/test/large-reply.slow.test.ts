import fc from 'fast-check';
import { Connection, Monitor, resolveConfig, SKIMMED } from '@x/mcp-instrument/internal';
import { collectRecords } from '../../../packages/mcp-instrument/test/kit/records.js';
import { skimReply } from '../src/messages/large-reply.js';
import { LineReader } from '../src/messages/lines.js';
import { cut, cuts } from './kit/streams.js';

fc.configureGlobal({ seed: 16 });

// These build JSON as text, since no writer gives every spelling that a reader must take, such as a key used twice.
const space = fc.constantFrom('', '', '', ' ', '\r\t ');
const spaced = (json: fc.Arbitrary<string>) => fc.tuple(space, json, space).map((parts) => parts.join(''));
const unit = fc.constantFrom(...'ab ,]\x7fé注😀', '\\"', '\\\\', '\\n', '\\/', '\\u00e9', '\\uD83D', '\\ude00', 'u');
const string = fc
  .tuple(fc.string({ unit }), fc.constantFrom(1, 1, 1, 1500))
  .map(([text, times]) => `"${text.repeat(times)}"`);
const plain = fc.oneof(string, fc.constantFrom('null', 'true', 'false', '0', '-0.5', '1e3', '12.50E-2', '7e+1'));
const array = (item: fc.Arbitrary<string>) => fc.array(spaced(item), { maxLength: 4 }).map((all) => `[${all.join()}]`);
const object = (keys: string[], value: fc.Arbitrary<string>) =>
  fc
    .array(fc.tuple(spaced(fc.constantFrom(...keys).map((key) => `"${key}"`)), spaced(value)), { maxLength: 4 })
    .map((members) => `{${members.map((pair) => pair.join(':')).join()}}`);
const KEYS = ['text', 'text', 'te\\u0078t', 'data', 'blob', 'resource', 'resource', 'type', 'téxt', '__proto__'];
const any = fc.oneof(plain, array(plain), object(KEYS, plain));
const item = object(KEYS, fc.oneof(plain, object(KEYS, any)));
const reply = fc
  .tuple(
    array(item),
    fc.constantFrom('_meta', 'contents', 'structuredContent', 'content'),
    fc.oneof(any, item),
    fc.boolean(),
    space,
  )
  .map(([content, key, value, first, end]) => {
    const members = [`"content":${content}`, `"${key}":${value}`];
    return `{"jsonrpc":"2.0","result":{${(first ? members : members.reverse()).join()}},"id":1}${end}`;
  });

const length = (value) => (typeof value === 'string' ? value.length : 0);

test('a skimmed reply is what JSON.parse gives, with the sizes and the first text of its content', () => {
  let skims = 0;
  const check = (json: string, places: number[]) => {
    const skimmed: any = skimReply(cut(Buffer.from(json), json.length > 2000 ? [999] : places));
    if (!skimmed) return;
    skims++;
    // Another message is read before this one's members are.
    skimReply([Buffer.alloc(json.length, 'x')]);
    const { content } = JSON.parse(json).result;
    const holders = content.map((it) => (Object.prototype.toString.call(it.resource)[8] === 'O' ? it.resource : it));
    const first = typeof content[0]?.text === 'string' ? content[0].text : undefined;
    const { firstText, ...sizes } = skimmed.result[SKIMMED];
    expect(sizes).toMatchObject({
      text: holders.reduce((sum, it) => sum + length(it.text), 0),
      data: holders.reduce((sum, it) => sum + length(it.data ?? it.blob), 0),
    });
    expect(firstText?.slice(0, 2000)).toBe(first?.slice(0, 2000));
    expect(JSON.stringify(skimmed)).toBe(JSON.stringify(JSON.parse(json)));
  };
  fc.assert(fc.property(reply, cuts, check), { numRuns: 300 });
  expect(skims).toBeGreaterThan(180);
});

test('the size of structured content is that of its keys and values', () => {
  const check = (json: string) => {
    const skimmed: any = skimReply([Buffer.from(`{"result":{"structuredContent":{"a":[${json}]},"content":[]}}`)]);
    const tokens = json.match(/"(?:[^"\\]|\\.)*"|[\w.+-]+/g) ?? [];
    const size = tokens.reduce((sum, token) => sum + (token[0] === '"' ? JSON.parse(token) : token).length, 1);
    expect(skimmed.result[SKIMMED].structured).toBe(size);
  };
  fc.assert(fc.property(fc.oneof(any, item), check), { numRuns: 200 });
});

test('a reply that is damaged anywhere is skimmed only if it is still JSON', () => {
  // The filler keeps the rest from being parsed at once.
  const around = (json: string) => `{"result":{"contents":[${json},"${'x'.repeat(13_000)}"]}}`;
  const byte = fc.constantFrom('', ...'"\\,:{}[]0-+.eEux \n\0\x1f');
  const isJson = (text: string) => {
    try {
      return Boolean(JSON.parse(text));
    } catch {
      return false;
    }
  };
  const short = fc.oneof(any, item).filter((json) => json.length < 200);
  const check = (json: string, place: number, removed: number, added: string) => {
    const at = place % json.length;
    const text = Buffer.from(around(json.slice(0, at) + added + json.slice(at + removed)));
    expect(Boolean(skimReply([text]))).toBe(isJson(text.toString()));
  };
  fc.assert(fc.property(short, fc.nat(), fc.nat(1), byte, check), { numRuns: 2000 });
  for (const end of ['x', '\0', '{}']) expect(skimReply([Buffer.from(around('1') + end)])).toBeUndefined();
  expect(skimReply([Buffer.from(around('"\xff"'), 'latin1')])).toBeUndefined();
});

const FILLER = 'Größe "7"\n'.repeat(20_000);
const text = (start: string) => ({ type: 'text', text: start + FILLER });
const rows = Array.from({ length: 3000 }, (_, id) => ({ id, name: `Order ${id}` }));
const SUCCESSES = [
  { content: [text('')] },
  { content: [{ type: 'image', data: 'QUJD'.repeat(50_000) }, { resource: text('') }] },
  { content: rows.map(({ name }) => ({ type: 'text', text: name })) },
  { content: [text('')], structuredContent: { rows, ok: true } },
  { content: [], structuredContent: { page: { rows, none: [] }, next: 2 } },
  { structuredContent: { ids: rows.map(({ name }) => name.repeat(3)) }, content: [text('')] },
  { content: [text('')], _meta: { model: 'gpt-4o', usage: { input_tokens: 5, output_tokens: 7 } } },
];
const OTHERS = [
  { content: [text('Error: the disk is full\n')] },
  { content: [text('No such order\n')], isError: true },
  { content: [text('')], structuredContent: { rows, success: false } },
  { content: [{ type: 'text', text: `${FILLER} AKIA${'Q7'.repeat(8)}` }] },
];

/** Has a monitor see each result `times` times, and gives the records and the replies as they were read. */
function observe(results: object[], times: number, options: object, skim: boolean) {
  const [records, replies] = [collectRecords(), []];
  const observer = new Monitor(resolveConfig(options), 'server');
  const connection = new Connection({ role: 'server', observer }, { kind: 'stdio', singlePeer: true });
  const reader = new LineReader((message) => replies.push(message));
  for (const [n, result] of results.entries()) {
    for (let id = 0; id < times; id++) {
      connection.received({ id, method: 'tools/call', params: { name: `tool${n}`, arguments: {} } });
      const line = `${JSON.stringify({ jsonrpc: '2.0', id, result })}\n`;
      if (skim) for (const piece of cut(Buffer.from(line), [601])) reader.add(piece);
      connection.sent(skim ? replies.at(-1) : JSON.parse(line));
    }
  }
  // The size of parsed structured content is an estimate.
  const comparable = (key, value) =>
    /At$|Ms$|^digest$/.test(key) ? 0 : key === 'resultSize' ? value?.toPrecision(2) : value;
  return { replies, records: JSON.parse(JSON.stringify(records, comparable)) };
}

test.each([
  [{}, ['oversized', 'loop']],
  [{ secretDetection: true, capture: { results: true } }, ['oversized', 'loop', 'secret']],
])('with the options %j, skimming changes no record', (options, kinds) => {
  const [skimmed, parsed] = [true, false].map((skim) => observe([...SUCCESSES, ...OTHERS], 6, options, skim).records);
  expect(skimmed).toEqual(parsed);
  const ofSuccesses = parsed.flatMap(({ failure, findings }) => (failure ? [] : findings.map(({ kind }) => kind)));
  expect([...new Set(ofSuccesses)]).toEqual(kinds);
});

test('the default options leave the large members of a success unparsed', () => {
  const wrapped = { content: [text('')], structuredContent: { result: FILLER } };
  const results = [...SUCCESSES, wrapped];
  const isLazy = (holder, key) => Object.getOwnPropertyDescriptor(holder, key).get !== undefined;
  for (const [n, { result }] of observe(results, 1, {}, true).replies.entries()) {
    const { content, structuredContent = {} } = results[n] as any;
    if (content.length > 0) expect(isLazy(result, 'content')).toBe(true);
    for (const [key, value] of Object.entries(structuredContent))
      expect([key, isLazy(result.structuredContent, key)]).toEqual([key, JSON.stringify(value).length > 20_000]);
  }
});
