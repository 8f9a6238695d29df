import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z as earlyZod4 } from 'zod3/v4';
import { compareDefinitions } from '../src/drift/index.js';
import { fieldsThatWent, witness } from './drift/oracle.js';
import { changes, models, schemaOf, WRITERS } from './drift/zod-models.js';

const SIDES = ['input', 'output'] as const;
const RUNS = { seed: Number(process.env.DRIFT_SEED ?? 12), numRuns: Number(process.env.DRIFT_RUNS ?? 80) };

const drift = (side, before, after) =>
  compareDefinitions(...([before, after].map((schema) => ({ name: 't', [`${side}Schema`]: schema })) as [any, any]));

/** Holds our verdict against the oracle's, and gives it. */
function judge(side, before, after) {
  const found = drift(side, before, after);
  const [narrow, wide] = side === 'input' ? [before, after] : [after, before];
  const evidence = [...witness(narrow, wide), ...fieldsThatWent(before, after)];
  const breaking = found?.breaking ?? false;
  const shown = { side, before, after, evidence, changes: found?.changes };
  // The oracle pools a union's fields, so it cannot see one that went from a single branch.
  const wentFromBranch =
    /(any|one)Of/.test(JSON.stringify(before)) && found?.changes.some((it) => it.type === 'field_removed');
  if (breaking !== evidence.length > 0 && !wentFromBranch) throw new Error(`Wrong verdict: ${JSON.stringify(shown)}`);
  if (!found && witness(wide, narrow).length > 0) throw new Error(`No finding: ${JSON.stringify(shown)}`);
  return breaking;
}

describe.each(SIDES)(
  'an %s change is breaking exactly where Ajv finds a value that shows it, or a field went',
  (side) => {
    test.each(Object.keys(WRITERS))('in what %s writes', (writer) => {
      const verdicts = fc
        .sample(changes, RUNS)
        .map((pair) => judge(side, ...(pair.map((model) => schemaOf(writer, model, side)) as [any, any])));
      const share = verdicts.filter(Boolean).length / verdicts.length;
      expect([share > 0.25, share < 0.75]).toEqual([true, true]);
    });

    const { families } = JSON.parse(readFileSync(join(__dirname, 'drift/pydantic-schemas.json'), 'utf8'));
    test.each(Object.keys(families))('in what Pydantic writes for %s', (family) => {
      const verdicts = families[family].flatMap((before) =>
        families[family].map((after) => judge(side, before, after)),
      );
      expect(new Set(verdicts)).toEqual(new Set([true, false]));
    });
  },
);

test.each(SIDES)('going from zod 3 to zod 4 breaks no %s, and its two dialects are no drift at all', (side) => {
  for (const model of fc.sample(models, RUNS)) {
    const [zod3, draft7, zod4] = Object.keys(WRITERS).map((writer) => schemaOf(writer, model, side));
    // zod 3's writer leaves a branch of any type out of a union, so there the schemas really differ.
    if (!/"types":\[[^\]]*"any"/.test(JSON.stringify(model)))
      expect([model, judge(side, zod3, draft7)]).toEqual([model, false]);
    expect([model, drift(side, draft7, zod4)]).toEqual([model, undefined]);
  }
});

test('the formats of zod 3 are no drift from those of early and late zod 4, which add patterns', () => {
  const formats = [
    'email',
    'uuid',
    'url',
    'datetime',
    'date',
    'time',
    'duration',
    'base64',
    'base64url',
    'cuid',
    'ulid',
    'emoji',
    'nanoid',
  ];
  const make = (z) =>
    z
      .object({
        ...Object.fromEntries(formats.map((format) => [format, z.string()[format]()])),
        offset: z.string().datetime({ offset: true }),
        starts: z.string().startsWith('a.b-c/ :'),
        ends: z.string().endsWith('.txt'),
        count: z.number().int(),
      })
      .strict();
  const versions = [
    WRITERS['zod 3'](make, 'input'),
    earlyZod4.toJSONSchema(make(earlyZod4)),
    WRITERS['zod 4'](make, 'input'),
  ];
  for (const before of versions)
    for (const after of versions) expect(drift('input', before, after)?.changes).toBeUndefined();
});

test.each([
  [{}, { offset: true }],
  [{}, { local: true }],
  [{ precision: 3 }, {}],
])('a zod 4 date and time with %j is narrower than one with %j', (...options) => {
  const [narrow, wide] = options.map((option) => WRITERS['zod 4']((z) => z.iso.datetime(option), 'input'));
  expect([drift('input', narrow, wide).breaking, drift('input', wide, narrow).breaking]).toEqual([false, true]);
});
