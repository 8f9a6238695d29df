import { createMemoryStore } from '@x/registry';
import fc from 'fast-check';
import { trackDrift } from '../src/index.js';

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

test('a schema whose references multiply is compared whole', () => {
  const bomb = (leaf) => {
    const level = (n) => object({ a: { $ref: `#/$defs/${n + 1}` }, b: { $ref: `#/$defs/${n + 1}` } });
    return { ...level(-1), $defs: { ...Array.from({ length: 20 }, (_, n) => level(n)), 20: leaf } };
  };
  expect(change(tool(bomb(string)), tool(bomb(number)))).toEqual(['unknown', false, ['input']]);
  expect(change(tool(a(string)), tool(bomb(number)))).toEqual(['unknown', false, ['input']]);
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
