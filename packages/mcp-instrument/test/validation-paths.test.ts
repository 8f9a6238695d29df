import { SpanKind } from '@opentelemetry/api';
import Ajv from 'ajv';
import fc from 'fast-check';
import { z } from 'zod';
import { z as z3 } from 'zod3';
import { schemaFaults } from '../src/analyse/arguments/schema-faults.js';
import { instrumentMcpClient, instrumentMcpServer } from '../src/index.js';
import { ask, call, connect, failed, INFO, lowLevelWith, text, v1, v2 } from './kit/sdks.js';
import { useTelemetry } from './kit/telemetry.js';

const otel = useTelemetry();
const many = (length, make) => Array.from({ length }, (_, n) => make(n));

const last = async (kind?) => {
  const { attributes } = (await otel.calls(kind)).at(-1);
  return ['validation_paths', 'channel', 'category'].map((key) => attributes[`mcp.failure.${key}`]);
};

describe.each([
  ['v1 with zod 4', v1, z],
  ['v1 with zod 3', v1, z3],
  ['v2', v2, z],
])('on %s', (_, sdk: any, zod: any) => {
  const inputSchema = zod.object({
    input: zod.string().optional(),
    rows: zod.array(zod.object({ age: zod.number() })),
    tags: zod.record(zod.string(), zod.number()).optional(),
    code: zod
      .string()
      .refine((it) => it !== 'bad')
      .optional(),
  });

  test.each([
    [{ rows: [{ age: 1 }, { age: 'x' }, {}] }, ['rows[].age']],
    [{ input: 5 }, ['input', 'rows']],
    [{ rows: [], tags: { SECRET: 'x' } }, ['tags']],
    [{ rows: [], code: 'bad' }, ['code']],
  ])('%j is refused for %j: on a server that has not listed, and on a client that has', async (args, paths) => {
    const server = new sdk.McpServer(INFO);
    server.registerTool('save', { inputSchema }, () => text('ok'));
    const client = await connect(sdk, instrumentMcpServer(server), instrumentMcpClient(new sdk.Client(INFO)));
    await call(client, 'save', args);
    expect(await last()).toEqual([paths, 'protocol.input', 'validation']);
    await ask(client, 'tools/list');
    await call(client, 'save', args);
    expect(await last(SpanKind.CLIENT)).toEqual([paths, 'protocol.input', 'validation']);
  });

  async function blamed(inputSchema, args) {
    const server = new sdk.McpServer(INFO);
    server.registerTool('save', { inputSchema }, () => text('ok'));
    await call(await connect(sdk, instrumentMcpServer(server)), 'save', args);
    return (await last())[0];
  }

  test('a name may hold any character, and is not mistaken for a part of it', async () => {
    const odd = ['@type', 'città', 'dc:type', 'filter[type]', 'first type', 'look at type', 'type.id', '名前'];
    const shape = Object.fromEntries([...odd, 'type'].map((name) => [name, zod.string()]));
    expect(await blamed(zod.object(shape), { type: 'x' })).toEqual(odd);
    const nested = zod.object({ 'my rows': zod.array(zod.object(shape).pick({ 'type.id': true, type: true })) });
    expect(await blamed(nested, { 'my rows': [{ type: 'x' }] })).toEqual(['my rows[].type.id']);
  });

  test('hundreds of bad rows do not hide the next argument', async () => {
    const schema = zod.object({ rows: zod.array(zod.object({ age: zod.number() })), zip: zod.string() });
    expect(await blamed(schema, { rows: Array(300).fill({ age: 'x' }) })).toEqual(['rows[].age', 'zip']);
  });

  test('an undeclared argument puts no blame on one that is named like a word of the refusal', async () => {
    const optional = zod.string().optional();
    const schema = zod.object({ key: optional, input: optional, object: optional }).strict();
    expect(await blamed(schema, { key: 'a', bogus: 1 })).toBeUndefined();
  });
});

describe('on a server that checks arguments in its own way', () => {
  const properties = {
    file_path: { type: 'string' },
    pageSize: { type: 'integer', maximum: 100 },
    query: { type: 'string' },
    name: { type: 'any' },
    limit: { type: 'integer' },
    ratio: { type: 'float' },
    exact: { type: 'boolean' },
    'größe/max': { type: 'number' },
    rows: { type: 'array', items: { type: 'object', properties: { age: { type: 'number' } } } },
  };
  const inputSchema = { type: 'object', properties, required: ['query'] };
  const thrown = (error) => () => Promise.reject(error);

  test.each([
    [{}, () => failed('Something odd'), [['query'], 'protocol.input', 'validation']],
    [
      { query: '', pageSize: 500 },
      thrown(new TypeError('x is not a function')),
      [['pageSize'], 'protocol.input', 'validation'],
    ],
    [
      { query: '' },
      thrown(z.object({ pageSize: z.number() }).safeParse({}).error),
      [['pageSize'], 'execution', 'validation'],
    ],
    [
      { query: '', name: 'lamp' },
      () => failed('1 validation error for Product\nname\n  Field required [type=missing]'),
      [undefined, 'execution', 'validation'],
    ],
    [
      { query: '' },
      () => failed('1 validation error for Search\nname\n  Field required [type=missing]'),
      [['name'], 'execution', 'validation'],
    ],
    [
      { query: '', name: 'lamp' },
      () => failed("store() missing 1 required positional argument: 'name'"),
      [undefined, 'execution', 'validation'],
    ],
    [
      { query: '', file_path: 'x' },
      () => failed('1 validation error for call[find]\nfile_path\n  Input should be a valid UUID'),
      [['file_path'], 'protocol.input', 'validation'],
    ],
    [{}, () => text("Error: 'query'"), [['query'], 'unflagged', 'validation']],
    [{ query: '' }, () => failed('Error running query: invalid page size'), [['pageSize'], 'execution', 'validation']],
    [
      { query: '', file_path: 'a.txt' },
      () => failed('Invalid title a.txt'),
      [['file_path'], 'execution', 'validation'],
    ],
    [{ query: '', SECRET: 1 }, () => failed('Invalid argument SECRET'), [undefined, 'execution', 'validation']],
    [{ query: '', name: 1, ratio: 1.5 }, () => failed('connect ECONNREFUSED'), [undefined, 'execution', 'network']],
    [
      { query: '', limit: '5', exact: 'True' },
      () => failed('connect ECONNREFUSED'),
      [undefined, 'execution', 'network'],
    ],
    [{ query: '', limit: '5' }, () => failed('Rate limit exceeded'), [undefined, 'execution', 'dependency']],
    [{ query: '', limit: '5', exact: 'true' }, () => failed('Bad limit'), [['limit'], 'protocol.input', 'validation']],
    [
      { query: '', limit: '5' },
      () => failed("'5' is not of type 'integer'"),
      [['limit'], 'protocol.input', 'validation'],
    ],
    [
      { query: '', limit: 'five', pageSize: '500' },
      () => failed('Something odd'),
      [['limit', 'pageSize'], 'protocol.input', 'validation'],
    ],
    [
      { query: '' },
      () => failed('Validation failed, name: ValidationError, message: ratio is wrong'),
      [['ratio'], 'execution', 'validation'],
    ],
    [{ query: '' }, () => failed('Validation failed, name: Required'), [['name'], 'execution', 'validation']],
    [{ query: '' }, () => failed('Invalid query: syntax error near LIMIT'), [['query'], 'execution', 'validation']],
    [{ query: '' }, () => failed('/rows/0/age must be >= 0'), [['rows[].age'], 'execution', 'validation']],
    [
      { query: '' },
      () => failed("Invalid: data/rows/0 must have required property 'age'"),
      [['rows[].age'], 'execution', 'validation'],
    ],
    [{ query: '', limit: null }, () => failed('connect ECONNREFUSED'), [undefined, 'execution', 'network']],
    [
      { query: '', file_path: null },
      () => failed("None is not of type 'string'"),
      [['file_path'], 'protocol.input', 'validation'],
    ],
    [
      { query: 'update' },
      () => failed('A limit is required for an update query'),
      [['limit'], 'execution', 'validation'],
    ],
    [{ query: '' }, () => failed("HTTP 400: 'exact' requires 'ratio'"), [['ratio'], 'execution', 'validation']],
    [
      { query: '' },
      () => failed('Invalid request: {"message":{"name":["is too long"]}}'),
      [['name'], 'execution', 'validation'],
    ],
    [{ query: '' }, () => failed('data/größe~1max must be > 0'), [['größe/max'], 'execution', 'validation']],
    [{ query: '' }, () => failed('Invalid größe/max'), [['größe/max'], 'execution', 'validation']],
    [
      { query: '' },
      thrown(
        z
          .object({ rows: z.array(z.object({ age: z.int() })), limit: z.int() })
          .safeParse({ rows: many(300, () => ({})) }).error,
      ),
      [['limit', 'rows[].age'], 'execution', 'validation'],
    ],
    [{ query: '' }, () => failed('The query timed out'), [undefined, 'execution', 'timeout']],
  ])('%j, case %#', async (args, answer, expected) => {
    const server = lowLevelWith(v1, {
      'tools/list': () => ({ tools: [{ name: 'find', inputSchema }] }),
      'tools/call': answer,
    });
    const client = await connect(v1, instrumentMcpServer(server));
    await ask(client, 'tools/list');
    await call(client, 'find', args);
    expect(await last()).toEqual(expected);
  });
});

test('a refusal may name an argument inside the one object that holds them all', async () => {
  const inputSchema = { type: 'object', properties: { params: { properties: { branch: {}, slug: {} } } } };
  const server = lowLevelWith(v1, {
    'tools/list': () => ({ tools: [{ name: 'find', inputSchema }] }),
    'tools/call': () => failed('A branch is required with a slug'),
  });
  const client = await connect(v1, instrumentMcpServer(server));
  await ask(client, 'tools/list');
  await call(client, 'find', { params: { slug: 'shop' } });
  expect((await last())[0]).toEqual(['params.branch']);
});

test('the check agrees with Ajv on whether each argument is at fault', () => {
  const { schema } = fc.letrec((tie) => ({
    schema: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(
        z.string(),
        z.string().min(1).max(2),
        z.int().gt(0).max(5),
        z.number().lt(2),
        z.boolean(),
        z.enum(['a', 'b']),
        z.literal(1),
      ),
      tie('schema').map((it: any) => z.array(it).max(2)),
      tie('schema').map((it: any) => it.nullable()),
      fc.tuple(tie('schema'), tie('schema')).map((pair: any) => z.union(pair)),
      fc.tuple(tie('schema'), tie('schema')).map(([a, b]: any) => z.object({ a, b: b.optional() })),
    ),
  }));
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom('', 'a', 'abc', 0, 1, 1.5, 2, 6, true, null),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.record({ a: tie('value'), b: tie('value') }, { requiredKeys: [] }),
    ),
  }));
  const ajv = new Ajv({ strict: false });
  let valid = 0;
  const agree = (field: any, values) => {
    const listed = z.toJSONSchema(z.object({ field }), { io: 'input', reused: 'ref', target: 'draft-7' });
    const isValid = ajv.compile(listed);
    for (const it of values) {
      const faults = schemaFaults(listed, { field: it });
      expect(faults.length === 0).toBe(isValid({ field: it }));
      valid += faults.length === 0 ? 1 : 0;
    }
  };
  fc.assert(fc.property(schema, fc.array(value, { minLength: 20 }), agree), { seed: 13, numRuns: 150 });
  expect(valid).toBeGreaterThan(300);
});

test("a server's schema can't make the check run for ever", () => {
  const $defs = Object.fromEntries(
    Array.from({ length: 30 }, (_, n) => [n, { allOf: Array(9).fill({ $ref: `#/$defs/${n + 1}` }) }]),
  );
  const properties = { slow: { pattern: '^(a+)+$' }, wrong: { type: 'number' }, deep: { $ref: '#/$defs/0' } };
  expect(schemaFaults({ $defs, properties }, { slow: `${'a'.repeat(99)}!`, wrong: '', deep: 1 })).toEqual(['wrong']);
});

test('objects and lists in an enum are compared by value, in any order of keys', () => {
  const schema = { properties: { v: { enum: [{ a: 1, b: [2] }, [1, 2]] } } };
  const values = [{ b: [2], a: 1 }, [1, 2], { a: 1 }, { a: 1, b: [3] }, { a: 1, b: [2], c: 3 }, [2, 1]];
  expect(values.map((v) => schemaFaults(schema, { v }).length)).toEqual([0, 0, 1, 1, 1, 1]);
});

test.each([
  ['an enum of objects', { enum: many(2000, (k) => ({ k })) }],
  ['an enum of long lists', { enum: Array(2000).fill(many(15_000, (n) => (n < 14_999 ? n : -1))) }],
  ['a union of constants', { anyOf: many(2000, (k) => ({ const: [k] })) }],
  ['an enum for each item', { items: { enum: many(15_000, (n) => 14_999 - n) } }],
  ['a union for each item', { items: { anyOf: Array(15_000).fill(true) } }],
])('%s is checked against a long list in a bounded number of reads', (_, v) => {
  let reads = 0;
  const counted = (target) =>
    typeof target === 'object' ? new Proxy(target, { get: (_, key) => (reads++, counted(target[key])) }) : target;
  schemaFaults(counted({ properties: { v } }), counted({ v: many(15_000, (n) => n) }));
  expect(reads).toBeLessThan(300_000);
});

test("an argument that Pydantic only repeats is not blamed for one that the listing doesn't have yet", async () => {
  const words = `Error executing tool forecast: 1 validation error for forecastArguments
location
  Field required [type=missing, input_value={'city': 'Oslo'}, input_type=dict]`;
  const server = lowLevelWith(v1, {
    'tools/list': () => ({ tools: [{ name: 'forecast', inputSchema: { type: 'object', properties: { city: {} } } }] }),
    'tools/call': () => failed(words),
  });
  const client = await connect(v1, instrumentMcpServer(server));
  await ask(client, 'tools/list');
  await call(client, 'forecast', { city: 'Oslo' });
  expect(await last()).toEqual([undefined, expect.any(String), 'validation']);
});
