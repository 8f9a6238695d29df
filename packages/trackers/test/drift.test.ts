import { createMemoryStore } from '@x/registry';
import fc from 'fast-check';
import { compareDefinitions, definitionHash, trackDrift } from '../src/drift/index.js';

const HOUR = 3_600_000;
const [string, number, integer] = ['string', 'number', 'integer'].map((type) => ({ type }));
const object = (properties, required?, more?) => ({ type: 'object', properties, required, ...more });
const tool = (inputSchema, more?) => ({ name: 't', inputSchema, ...more });
const named = (name, description?) => ({ name, description, inputSchema: object({}) });

function tracker(maxTools?) {
  const clock = { now: 0 };
  const store = createMemoryStore({ now: () => clock.now });
  const list = (tools, { view = 'v', complete = true } = {}) =>
    trackDrift(store, { namespace: 'k', view, tools, complete }, clock.now, maxTools) as any[];
  return {
    clock,
    list,
    types: (tools, options?) => list(tools, options).map(({ tool: name, type }) => `${name} ${type}`),
  };
}

function change(before, after) {
  const { list } = tracker();
  expect(list([before])).toEqual([]);
  return list([after]).map(({ type, breaking, paths }) => [type, breaking, paths])[0];
}

const viaRef = (address) => object({ to: { $ref: '#/$defs/a~1b' } }, [], { $defs: { 'a/b': address } });
const nullable = (schema) => ({ anyOf: [schema, { type: 'null' }] });
const tree = (value) => object({ value, children: { type: 'array', items: { $ref: '#' } } });
const a = (schema) => object({ a: schema });
const anyOf = (...branches) => ({ anyOf: branches });
const tagged = (kind, fields?, required = []) => object({ kind: { const: kind }, ...fields }, ['kind', ...required]);
const when = (demand) => ({ ...a(number), if: { required: ['b'] }, then: { properties: { a: demand } } });
const closed = (schema) => ({ ...schema, additionalProperties: false });

test.each([
  ['an optional field comes', object({}), a(string), 'field_added', false, ['input.a']],
  ['a required field comes', object({}), object({ a: string }, ['a']), 'field_added', true, ['input.a']],
  [
    'an optional object with required fields comes',
    object({}),
    a(object({ b: string }, ['b'])),
    'field_added',
    false,
    ['input.a'],
  ],
  [
    'a field goes',
    object({ a: object({ b: string }), ab: string }),
    object({ ab: string }),
    'field_removed',
    true,
    ['input.a'],
  ],
  ['a field becomes required', a(string), object({ a: string }, ['a']), 'required_changed', true, ['input.a']],
  ['a field becomes optional', object({ a: string }, ['a']), a(string), 'required_changed', false, ['input.a']],
  ['a type changes', a({ ...string, minLength: 1 }), a(number), 'type_changed', true, ['input.a']],
  ['a number narrows', a(number), a(integer), 'type_changed', true, ['input.a']],
  ['an integer widens', a(integer), a(number), 'type_changed', false, ['input.a']],
  [
    'null becomes allowed',
    a({ ...string, enum: ['x'] }),
    a(nullable({ ...string, enum: ['x'] })),
    'type_changed',
    false,
    ['input.a'],
  ],
  ['an enum grows', a({ enum: [1] }), a({ enum: [1, 2] }), 'type_changed', false, ['input.a']],
  ['an enum shrinks', a(nullable({ enum: [1, 2] })), a(nullable({ const: 1 })), 'type_changed', true, ['input.a']],
  ['text becomes an enum', a(string), a({ ...string, enum: ['x'] }), 'type_changed', true, ['input.a']],
  ['an item changes', a({ items: a(string) }), a({ items: a(number) }), 'type_changed', true, ['input.a[].a']],
  [
    'the values of a map change',
    a({ additionalProperties: string }),
    a({ additionalProperties: number }),
    'type_changed',
    true,
    ['input.a.*'],
  ],
  ['a field behind a $ref changes', viaRef(a(string)), viaRef(a(number)), 'type_changed', true, ['input.to.a']],
  ['a recursive schema changes', tree(string), tree(number), 'type_changed', true, ['input.value']],
  [
    'a part of an allOf requires a field',
    { allOf: [a(string), {}] },
    { allOf: [a(string), { required: ['a'] }] },
    'required_changed',
    true,
    ['input.a'],
  ],
  [
    'a field with a dot in its name goes',
    object({ 'a.b': string }),
    object({}),
    'field_removed',
    true,
    ['input["a.b"]'],
  ],
  [
    'a field named like a keyword goes',
    object({ description: string }),
    object({}),
    'field_removed',
    true,
    ['input.description'],
  ],
  [
    "a field's description changes",
    a(string),
    a({ ...string, description: 'x' }),
    'description_changed',
    false,
    ['input.a'],
  ],
  ['another keyword changes', a({ ...string, format: 'uri' }), a(string), 'unknown', false, ['input.a']],
  [
    'a value goes from beside a type',
    a(anyOf({ const: 'auto' }, { const: 'max' }, number)),
    a(anyOf({ const: 'auto' }, number)),
    'type_changed',
    true,
    ['input.a'],
  ],
  [
    'one branch of a union requires a field',
    a(anyOf(tagged('x', { n: number }), tagged('y'))),
    a(anyOf(tagged('x', { n: number }, ['n']), tagged('y'))),
    'required_changed',
    true,
    ['input.a.n'],
  ],
  [
    'a field goes from one branch of a union',
    a(anyOf(tagged('x', { n: number }), tagged('y', { n: number }))),
    a(anyOf(tagged('x'), tagged('y', { n: number }))),
    'field_removed',
    true,
    ['input.a.n'],
  ],
  [
    'a union gains a branch',
    a(anyOf(tagged('x'), tagged('y'))),
    a(anyOf(tagged('z', { n: number }, ['n']), tagged('x'), tagged('y'))),
    'type_changed',
    false,
    ['input.a'],
  ],
  ['a maximum falls', a({ ...number, maximum: 100 }), a({ ...number, maximum: 10 }), 'unknown', true, ['input.a']],
  ['a maximum rises', a({ ...number, maximum: 10 }), a({ ...number, maximum: 100 }), 'unknown', false, ['input.a']],
  [
    'a bound of draft 4 becomes exclusive',
    a({ minimum: 0 }),
    a({ minimum: 0, exclusiveMinimum: true }),
    'unknown',
    true,
    ['input.a'],
  ],
  ['a pattern comes', a(string), a({ ...string, pattern: '^a' }), 'unknown', true, ['input.a']],
  [
    "a pattern of one's own joins a format",
    a({ format: 'email' }),
    a({ format: 'email', pattern: '@corp$' }),
    'unknown',
    true,
    ['input.a'],
  ],
  ['a format comes that nobody enforces', a(string), a({ ...string, format: 'path' }), 'unknown', false, ['input.a']],
  ['an object becomes strict', a(string), { ...a(string), additionalProperties: false }, 'unknown', true, ['input']],
  ['items get a type', a({ type: 'array' }), a({ type: 'array', items: string }), 'type_changed', true, ['input.a[]']],
  [
    'items lose their type',
    a({ type: 'array', items: string }),
    a({ type: 'array' }),
    'type_changed',
    false,
    ['input.a[]'],
  ],
  [
    'the values of a map get a type',
    a({ additionalProperties: {} }),
    a({ additionalProperties: string }),
    'type_changed',
    true,
    ['input.a.*'],
  ],
  [
    'a map gives one key a type',
    a({ additionalProperties: true }),
    a({ properties: { b: string } }),
    'field_added',
    true,
    ['input.a.b'],
  ],
  [
    'fields that match a pattern narrow',
    { patternProperties: { '^x': number } },
    { patternProperties: { '^x': integer } },
    'type_changed',
    true,
    ['input.*'],
  ],
  [
    'one field starts to need another',
    a(string),
    { ...a(string), dependentRequired: { a: ['b'] } },
    'unknown',
    true,
    ['input'],
  ],
  ['a condition demands more', when({ maximum: 9 }), when({ maximum: 3 }), 'unknown', true, ['input']],
  ['a condition demands less', when({ maximum: 3 }), when({ maximum: 9 }), 'unknown', false, ['input']],
  ['a value is ruled out', a(string), a({ ...string, not: { const: 'x' } }), 'unknown', true, ['input.a']],
  ["OpenAPI's nullable goes", a({ ...string, nullable: true }), a(string), 'type_changed', true, ['input.a']],
  ['a flag has another default', a({ default: true }), a({ default: false }), 'unknown', false, ['input.a']],
  ['two things change', a(string), object({ b: string }), 'multiple', true, ['input.a', 'input.b']],
])('when %s', (_, before, after, ...expected) => {
  expect(change(tool(before), tool(after))).toEqual(expected);
});

test.each([
  [{ description: 'a' }, { description: 'b' }, 'description_changed', false, ['description']],
  [{ annotations: { readOnlyHint: true } }, {}, 'annotations_changed', false, ['annotations']],
  [{ outputSchema: a(string) }, { outputSchema: object({}) }, 'field_removed', true, ['output.a']],
  [{ outputSchema: object({}) }, { outputSchema: object({ a: string }, ['a']) }, 'field_added', false, ['output.a']],
  [{ outputSchema: object({ a: string }, ['a']) }, { outputSchema: a(string) }, 'required_changed', true, ['output.a']],
  [{ outputSchema: a(string) }, { outputSchema: a(nullable(string)) }, 'type_changed', true, ['output.a']],
  [{ outputSchema: a(number) }, { outputSchema: a(integer) }, 'type_changed', false, ['output.a']],
  [{ outputSchema: closed(object({})) }, { outputSchema: closed(a(string)) }, 'field_added', true, ['output.a']],
  [{ outputSchema: a(string) }, {}, 'field_removed', true, ['output']],
  [{}, { outputSchema: object({ a: string }, ['a']) }, 'field_added', false, ['output']],
])('from %j to %j', (before, after, ...expected) => {
  expect(change(tool(object({}), before), tool(object({}), after))).toEqual(expected);
});

test.each([
  [
    'the order of keys, required and enum',
    object({ a: { enum: [1, 2] }, b: string }, ['a', 'b']),
    object({ b: string, a: { enum: [2, 1] } }, ['b', 'a']),
  ],
  ['a schema that moves behind a $ref', object({ to: a(string) }), viaRef(a(string))],
  [
    'the dialect, or keys set to undefined',
    { ...a(string), $schema: 'draft-07' },
    { ...a(string), title: undefined, format: undefined },
  ],
  ['a loose object that becomes a plain one', { ...a(string), additionalProperties: {} }, a(string)],
  ['an enum that gains its type', a({ enum: ['x'] }), a({ ...string, enum: ['x'] })],
  ['an enum as a union of constants', a({ enum: ['x', 'y'] }), a(anyOf({ const: 'y' }, { const: 'x' }))],
  ['a range in two parts', a({ ...integer, minimum: 1 }), a(anyOf({ const: 1 }, { ...integer, exclusiveMinimum: 1 }))],
  ['a default that may be computed', a({ default: 'f81d4fae' }), a({ default: '7dec11d0' })],
  [
    'a recursive schema that is written out once more',
    tree(string),
    { ...tree(string), properties: { value: string, children: { type: 'array', items: tree(string) } } },
  ],
  ['two ways to allow null', a({ type: ['string', 'null'] }), a(nullable(string))],
])('%s is no drift', (_, before, after) => {
  expect(change(tool(before), tool(after, { _meta: { ttlMs: 1 } }))).toBeUndefined();
});

test('any schema is read without error, and is no drift from its own copy with the keys reversed', () => {
  const keyword = fc.constantFrom('type', 'properties', 'items', 'anyOf', 'allOf', 'required', 'enum', '$ref', 'a');
  const { schema } = fc.letrec((tie) => ({
    schema: fc.dictionary(
      keyword,
      fc.oneof(
        { maxDepth: 4 },
        fc.constantFrom('#', '#/a', '#/%', 'object', null),
        tie('schema'),
        fc.array(tie('schema'), { maxLength: 2 }),
      ),
      { maxKeys: 4 },
    ),
  }));
  const reverse = (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
  fc.assert(
    fc.property(schema, (it) =>
      expect(change(tool(it), tool(JSON.parse(JSON.stringify(it), reverse)))).toBeUndefined(),
    ),
    { seed: 4, numRuns: 300 },
  );
});

test('references that multiply are followed once', () => {
  const bomb = (leaf) => {
    const level = (n) => object({ a: { $ref: `#/$defs/${n + 1}` }, b: { $ref: `#/$defs/${n + 1}` } });
    return { ...level(-1), $defs: { ...Array.from({ length: 40 }, (_, n) => level(n)), 40: leaf } };
  };
  const [type, breaking, paths] = change(tool(bomb(string)), tool(bomb(number)));
  expect([type, breaking, paths.length]).toEqual(['type_changed', true, 20]);
});

test('a schema whose unions multiply is compared whole', () => {
  const bomb = (leaf) => ({
    allOf: Array.from({ length: 30 }, (_, n) => anyOf(object({ [n]: leaf }), { required: [`${n}`] })),
  });
  expect(change(tool(bomb(string)), tool(bomb(string)))).toBeUndefined();
  expect(change(tool(bomb(string)), tool(bomb(number)))).toEqual(['unknown', false, ['input']]);
});

test('of more than 20 paths, the breaking ones are kept', () => {
  const fields = (description, z) => object({ ...Array.from({ length: 30 }, () => ({ description })), z });
  expect(change(tool(fields('old', number)), tool(fields('new', integer)))[2]).toContain('input.z');
});

test('two definitions are compared without a store', () => {
  const before = [named('a', 'old'), named('gone'), tool(object({ n: number, s: string }))];
  const after = [named('a', 'new'), named('b'), tool(object({ n: { ...number, title: 'N' } }))];
  const pairs = [[before[1]], [before[2], after[2]], [before[0], after[0]], [undefined, after[1]]];
  expect(pairs.map(([was, is]) => compareDefinitions(was, is).type)).toEqual([
    'tool_removed',
    'multiple',
    'description_changed',
    'tool_added',
  ]);
  expect(compareDefinitions(before[2], after[2])).toMatchObject({
    previousHash: definitionHash(before[2]),
    currentHash: definitionHash(after[2]),
    changes: [
      { path: 'input.s', type: 'field_removed', breaking: true },
      { path: 'input.n', type: 'description_changed', breaking: false },
    ],
  });
});

test("a definition's hash does not depend on its layout, nor on a default that may be computed", () => {
  const layouts = [object({ to: a({ ...string, default: 'x' }) }), viaRef(a({ default: 'y', ...string }))];
  expect(definitionHash(tool(layouts[0]))).toBe(
    definitionHash(tool(layouts[1], { execution: { taskSupport: 'forbidden' } })),
  );
  expect([definitionHash(tool(layouts[0])), definitionHash({})]).toEqual([
    expect.stringMatching(/^[0-9a-f]{16}$/),
    undefined,
  ]);
});

test('a definition that is changed in place is noticed', () => {
  const { types } = tracker();
  const live = tool(a({ ...string }));
  types([live]);
  live.inputSchema.properties.a.type = 'number';
  expect(types([live])).toEqual(['t type_changed']);
});

test('tools come and go only against a complete listing, while a page still shows a change', () => {
  const { types } = tracker();
  const page = { complete: false };
  expect([types([named('a')], page), types([named('b')], page), types([named('a'), named('b'), named('c')])]).toEqual([
    [],
    [],
    [],
  ]);
  expect(types([named('a', 'new')], page)).toEqual(['a description_changed']);
  expect(types([named('d'), named('b'), named('a', 'new')])).toEqual(['c tool_removed', 'd tool_added']);
});

test('tools past the cap are not tracked, and never look added', () => {
  const { types } = tracker(2);
  for (const names of ['abc', 'cba', 'abcd']) expect(types([...names].map((name) => named(name)))).toEqual([]);
  expect(types([named('b', 'new'), named('c', 'new')])).toEqual(['a tool_removed', 'b description_changed']);
});

test('a change is reported once an hour, however many views see it and however often it flips', () => {
  const { clock, list } = tracker();
  const version = (view, more) => [tool(object({ [view]: string, ...more }))];
  const deploy = () =>
    [{}, { extra: string }, {}, { extra: string }].flatMap((more) =>
      ['x', 'y'].flatMap((view) => list(version(view, more), { view })),
    );
  expect(deploy()).toHaveLength(1);
  clock.now = HOUR - 1;
  expect(deploy()).toHaveLength(0);
  clock.now = HOUR;
  expect(deploy()).toHaveLength(1);
});

test('a tool with the time in its description reports three times an hour, which hides no breaking change', () => {
  const { clock, list } = tracker();
  let reports = 0;
  for (; clock.now < 2 * HOUR; clock.now += 60_000) reports += list([named('t', `It is ${clock.now}.`)]).length;
  expect(reports).toBe(6);
  clock.now -= 60_000;
  expect(list([])).toMatchObject([{ breaking: true }]);
});
