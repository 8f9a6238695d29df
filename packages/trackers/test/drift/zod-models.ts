// Random types, small edits to them, and the JSON Schema that zod 3 and zod 4 write for them in the MCP SDKs.
import fc from 'fast-check';
import { z as z4 } from 'zod';
import { zodToJsonSchema } from 'zod-to-json-schema';
import { z as z3 } from 'zod3';

const LEAVES = {
  any: (z) => z.any(),
  null: (z) => z.null(),
  boolean: (z) => z.boolean(),
  true: (z) => z.literal(true),
  number: (z) => z.number(),
  positive: (z) => z.number().positive(),
  'at most 10': (z) => z.number().max(10),
  'below 10': (z) => z.number().min(0).lt(10),
  int: (z) => z.number().int(),
  'int to 100': (z) => z.number().int().max(100),
  'int 1 to 3': (z) => z.number().int().gt(0).max(3),
  fives: (z) => z.number().multipleOf(5),
  '1, 2 or 3': (z) => z.union([z.literal(1), z.literal(2), z.literal(3)]),
  string: (z) => z.string(),
  short: (z) => z.string().max(2),
  filled: (z) => z.string().min(1),
  pattern: (z) => z.string().regex(/^x/),
  prefix: (z) => z.string().startsWith('x'),
  email: (z) => z.string().email(),
  uuid: (z) => z.string().uuid(),
  datetime: (z) => z.string().datetime(),
  a: (z) => z.literal('a'),
  'a or b': (z) => z.enum(['a', 'b']),
  'a, b or abc': (z) => z.enum(['a', 'b', 'abc']),
  'a or number': (z) => z.union([z.literal('a'), z.number()]),
  'a, b or number': (z) => z.union([z.literal('a'), z.literal('b'), z.number()]),
};

const shapeOf = (z, fields) =>
  Object.fromEntries(
    Object.entries<any>(fields).map(([name, { optional, type }]) => {
      const built = build(z, type);
      // zod 3 makes a field of any type optional, and zod 4 does not.
      return [name, optional || built.safeParse(undefined).success ? built.optional() : built];
    }),
  );

const KINDS = {
  leaf: (z, { name }) => LEAVES[name](z),
  nullable: (z, { type }) => build(z, type).nullable(),
  array: (z, { type, limit }) => (limit ? z.array(build(z, type))[limit](2) : z.array(build(z, type))),
  tuple: (z, { types }) => z.tuple(types.map((type) => build(z, type))),
  record: (z, { type }) => z.record(z.string(), build(z, type)),
  union: (z, { types }) => z.union(types.map((type) => build(z, type))),
  object: (z, { fields, mode }) => z.object(shapeOf(z, fields))[mode](),
  tagged: (z, { variants }) =>
    z.discriminatedUnion(
      'kind',
      variants.map((fields, at) => z.object({ kind: z.literal(['a', 'b', 'abc'][at]), ...shapeOf(z, fields) })),
    ),
};

const build = (z, model) => KINDS[model.kind](z, model);

/** Each gives the schema of one side of a tool, from a function that builds its type. */
export const WRITERS = {
  'zod 3': (make, io) => zodToJsonSchema(make(z3), { strictUnions: true, pipeStrategy: io }),
  'zod 4, draft 7': (make, io) => z4.toJSONSchema(make(z4), { target: 'draft-7', io }),
  'zod 4': (make, io) => z4.toJSONSchema(make(z4), { io, reused: 'ref' }),
};

export const schemaOf = (writer, model, io) =>
  JSON.parse(JSON.stringify(WRITERS[writer]((z) => z.object(shapeOf(z, { value: { type: model } })), io)));

const node = (kind, parts) => fc.record({ kind: fc.constant(kind), ...parts });
const leaf = node('leaf', { name: fc.constantFrom(...Object.keys(LEAVES)) });
const mode = fc.constantFrom('strip', 'strict', 'passthrough');
const limit = fc.constantFrom(undefined, 'min', 'max');

function typeOfDepth(depth) {
  if (depth === 0) return leaf;
  const type = typeOfDepth(depth - 1);
  const fields = fc.dictionary(fc.constantFrom('p', 'q', 'r'), fc.record({ optional: fc.boolean(), type }));
  return fc.oneof(
    leaf,
    node('nullable', { type }),
    node('array', { type, limit }),
    node('tuple', { types: fc.array(type, { minLength: 1, maxLength: 2 }) }),
    node('record', { type }),
    node('union', { types: fc.tuple(leaf, type) }),
    { weight: 2, arbitrary: node('object', { fields, mode }) },
    node('tagged', { variants: fc.array(fields, { minLength: 2, maxLength: 3 }) }),
  );
}

export const models = typeOfDepth(2);

/** Every version of a model with one edit, where `other` may take the place of a part. */
function edits(part, other) {
  if (typeof part === 'boolean') return [!part];
  if (typeof part !== 'object') return [];
  const within = Object.keys(part).flatMap((key) =>
    edits(part[key], other).map((edited) =>
      Array.isArray(part) ? part.with(+key, edited) : { ...part, [key]: edited },
    ),
  );
  const withField = (fields) => [true, false].map((optional) => ({ ...fields, s: { optional, type: other } }));
  const own = {
    leaf: () => [other, other, { kind: 'nullable', type: part }, { kind: 'union', types: [part, other] }],
    array: () => [{ ...part, limit: part.limit ? undefined : 'max' }],
    object: () => [
      ...['strip', 'strict', 'passthrough'].map((mode) => ({ ...part, mode })),
      ...withField(part.fields).map((fields) => ({ ...part, fields })),
    ],
    tagged: () => [
      ...withField(part.variants[0]).map((fields) => ({ ...part, variants: part.variants.with(0, fields) })),
      { ...part, variants: [...part.variants.slice(0, 2), {}] },
    ],
  }[part.kind];
  return [...within, ...(own?.() ?? []), ...(part.kind ? [other] : [])];
}

/** A model and an edit of it, in either order. */
export const changes = fc
  .tuple(
    models,
    typeOfDepth(1).chain((deep) => fc.oneof(leaf, leaf, fc.constant(deep))),
    fc.nat(),
    fc.boolean(),
  )
  .map(([model, other, pick, reversed]) => {
    const all = edits(model, other);
    const pair = [model, all[pick % all.length]];
    return reversed ? pair.reverse() : pair;
  });
