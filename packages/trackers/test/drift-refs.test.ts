import { compareDefinitions } from '../src/drift/index.js';

const REF = { $ref: '#/$defs/x' };
const tool = (field, $defs?) => ({ name: 't', inputSchema: { type: 'object', properties: { a: field }, $defs } });

describe.each([
  ['not', (schema) => ({ not: schema })],
  ['contains', (schema) => ({ type: 'array', contains: schema })],
  ['if', (schema) => ({ if: schema, then: { type: 'string' } })],
])('a definition that only `%s` refers to', (_, around) => {
  test.each([
    ['directly', REF, (value) => ({ x: { const: value } })],
    ['beside another keyword', { ...REF, type: 'number' }, (value) => ({ x: { const: value } })],
    ['through another', { anyOf: [REF] }, (value) => ({ x: { $ref: '#/$defs/y' }, y: { const: value } })],
    ['and that is recursive', REF, (value) => ({ x: { items: REF, minItems: value } })],
  ])('%s is compared', (_, schema, defs) => {
    const withValue = (value) => tool(around(schema), defs(value));
    expect(compareDefinitions(withValue(1), withValue(2))).toMatchObject({ breaking: true, paths: ['input.a'] });
  });

  test('is the same as one that is written in place', () => {
    const x = { enum: [1, 2] };
    expect(compareDefinitions(tool(around(x)), tool(around(REF), { x }))).toBeUndefined();
  });

  test('is only checked for equality if its references multiply', () => {
    const twice = (n) => ({ anyOf: [0, 1].map(() => ({ $ref: `#/$defs/${n}` })) });
    const chain = Object.fromEntries(Array.from({ length: 18 }, (_, n) => [n, twice(n + 1)]));
    const withValue = (value) => tool(around(REF), { x: twice(0), ...chain, 18: { const: value } });
    expect(compareDefinitions(withValue(1), withValue(2))).toMatchObject({ type: 'unknown', breaking: false });
  });
});
