// Judges a schema change without the code under test: it makes values, and lets Ajv say which schema takes them.
import Ajv from 'ajv';
import addFormats from 'ajv-formats';
import Ajv2020 from 'ajv/dist/2020.js';

const [draft7, draft2020] = [Ajv, Ajv2020].map((Dialect) =>
  addFormats(new Dialect({ strict: false, logger: false, validateSchema: false, code: { optimize: false } })),
);

const validators = new Map();
function validator(schema) {
  const text = JSON.stringify(schema);
  if (!validators.has(text)) validators.set(text, (text.includes('draft-07') ? draft7 : draft2020).compile(schema));
  return validators.get(text);
}

const NUMBERS = [0, 1, 2, 3, 4, 5, 6, 9, 10, 11, 15, 100, 101, 1000, -1, -10, 0.5, -0.5, 1.5, 2.5, 9.5, 10.5, 100.5];
const STRINGS = [
  ...['a', 'b', 'abc', '', 'x', 'z', 'xy', 'zz', 'xyz', 'zzz', 'x'.repeat(30), 'z'.repeat(30), 'ann@example.com'],
  ...['3f2b8c1e-9d4a-4b6f-8a2c-1e5d7f9b3c4a', '2024-02-29', '2024-02-29T10:00:00Z'],
];
const SCALARS = [...NUMBERS, ...STRINGS, true, false, null];
const ANY = [...SCALARS, [], [1], [1, 1], ['a'], [null, 1, 1, 1], {}, { unnamed: 1 }, { unnamed: 'a', other: null }];
const EXTRA_KEYS = ['unnamed', 'other', 'a', 'b', 'abc'];

function target(root, ref) {
  return ref.split('/').reduce((at, key) => (key === '#' ? at : at[key]), root);
}

/** Values that are likely to match a schema: the plainest first, and then each with one thing varied. */
function valuesOf(schema, root, depth = 0) {
  if (schema === false || depth > 7) return [];
  const inner = (it) => valuesOf(it ?? {}, root, depth + 1);
  if (schema.$ref) return valuesOf(target(root, schema.$ref), root, depth);
  const branches = schema.anyOf ?? schema.oneOf;
  if (branches) return branches.flatMap((branch) => valuesOf(branch, root, depth));
  if (schema.type === 'array') return arrays(schema, inner);
  if (schema.type === 'object') return objects(schema, inner);
  return ANY.filter((value) => validator(schema)(value));
}

function arrays(schema, inner) {
  const isTuple = Array.isArray(schema.items);
  const positions = (schema.prefixItems ?? (isTuple ? schema.items : [])).map(inner);
  const others = inner(isTuple ? schema.additionalItems : schema.items);
  const { minItems = 0, maxItems = 4 } = schema;
  const lengths = [0, 1, 2, 3, 4].filter((length) => length >= minItems && length <= maxItems);
  const slots = (length) => Array.from({ length }, (_, at) => positions[at] ?? others);
  const plain = (length) => slots(length).map((values, at) => values[at % values.length]);
  const longest = Math.min(maxItems, Math.max(minItems, positions.length + 1, 2));
  const varied = slots(longest).flatMap((values, at) => values.map((value) => plain(longest).with(at, value)));
  return [...lengths.map(plain), ...varied].filter((array) => !array.includes(undefined));
}

function objects({ properties = {}, required = [], additionalProperties, propertyNames }, inner) {
  const fields = Object.entries(properties).map(([name, field]) => [name, inner(field)] as const);
  const plain = (some) => Object.fromEntries(some.filter(([, all]) => all.length).map(([name, all]) => [name, all[0]]));
  const least = plain(fields.filter(([name]) => required.includes(name)));
  const others = inner(additionalProperties);
  const keys = propertyNames ? inner(propertyNames) : EXTRA_KEYS;
  const extras = others.length > 0 ? [...keys.map((key) => [key, others.slice(0, 1)]), [keys[0], others]] : [];
  const varied = [...fields, ...extras].flatMap(([name, all]: any) =>
    all.map((value) => ({ ...least, [name]: value })),
  );
  return [least, plain(fields), ...varied, { ...least, ...plain(extras) }];
}

/** A value that `from` takes and `to` refuses, in a list, since it may be `null`. */
export function witness(from, to) {
  const [took, takes] = [validator(from), validator(to)];
  return valuesOf(from, from)
    .filter((value) => took(value) && !takes(value))
    .slice(0, 1);
}

/** The paths of the fields that a schema names. Positions in an array count as one. */
function namedFields(schema, root, path = '', depth = 0): string[] {
  if (typeof schema !== 'object' || depth > 7) return [];
  if (schema.$ref) return namedFields(target(root, schema.$ref), root, path, depth);
  const under = (step) => (inner) => namedFields(inner, root, path + step, depth + (step ? 1 : 0));
  return [
    ...(schema.anyOf ?? schema.oneOf ?? []).flatMap(under('')),
    ...[schema.prefixItems, schema.items, schema.additionalItems].flat().flatMap(under('[]')),
    ...under('.*')(schema.additionalProperties),
    ...Object.entries(schema.properties ?? {}).flatMap(([name, it]) => [`${path}.${name}`, ...under(`.${name}`)(it)]),
  ];
}

export function fieldsThatWent(before, after) {
  const kept = new Set(namedFields(after, after));
  return namedFields(before, before).filter((path) => !kept.has(path));
}
