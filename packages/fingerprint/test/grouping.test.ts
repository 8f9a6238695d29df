import fc from 'fast-check';
import { computeFingerprint } from '../src/index.js';
import { normalized, toolError } from './values.js';

const distinct = (template: string, values: string[]) => [
  ...new Set(values.map((value) => normalized(template.replace('%', value)))),
];

describe('different faults of one thing stay apart', () => {
  const FAULTS = ['deadlock', 'crash', 'overload', 'outage', 'OOM', 'split-brain'];

  test.each([
    'Database %',
    'Error: Server %',
    'Query failed: database %',
    'Cluster % detected',
    'Cannot save order: %',
    'Database %, retry later',
  ])('in %j', (template) => {
    expect(distinct(template, FAULTS)).toHaveLength(FAULTS.length);
  });

  test('also unlisted ones, in a message of two words', () => {
    expect(distinct('Database %', ['kaput', 'wobble'])).toHaveLength(2);
  });

  test.each(['Database % not found', 'Unknown database: %', 'No entity named %'])(
    'but in %j they are names',
    (template) => {
      expect(distinct(template, ['crash', 'overload', 'sales'])).toHaveLength(1);
    },
  );

  test('in any script', () => {
    expect(distinct('Invalid user: %', ['密码错误', '账号已过期', 'パスワードが違います'])).toHaveLength(3);
    expect(distinct('Error: %', ['库存售罄', '余额为零'])).toHaveLength(2);
  });

  test.each(['Invalid request: {"message":{"%":["is too long"]}}', '{"status":400,"body":{"%":["Enter a value."]}}'])(
    'when a form names a field as bodies name their own members, in %j',
    (template) => expect(distinct(template, ['name', 'title', 'description', 'type', 'email'])).toHaveLength(5),
  );

  test('with the reply that a body relays', () => {
    const pages = ['502 Bad Gateway', '503 Service Unavailable'];
    expect(distinct('{"status":"error","data":"<html><title>%</title></html>"}', pages)).toHaveLength(2);
  });
});

describe('one failure stays whole', () => {
  test.each(['No such city: %', 'City % not found', 'No flights to %', '% is not a valid city'])(
    'in %j, whatever the script',
    (template) => {
      expect(distinct(template, ['Paris', '東京', '서울', 'กรุงเทพ', 'Москва', 'Beijing', 'Florence'])).toHaveLength(1);
    },
  );

  test.each(['Meeting with % failed', 'Call with % failed', 'User % not found', 'No calendar for %'])(
    'in %j, whatever the name',
    (template) => {
      expect(
        distinct(template, ['Priya', 'Mohammed', 'Alfred', 'Clement', 'Jean-Luc', "O'Brien", 'Иван', '田中']),
      ).toHaveLength(1);
    },
  );

  test.each(['No such city: %', 'No results for %', 'Unknown product %'])(
    'in %j, whatever parts a name has',
    (template) => {
      expect(
        distinct(template, ['Paris', 'St. Louis', 'Rio de Janeiro', 'Ana van der Berg', 'Dr. Okafor']),
      ).toHaveLength(1);
    },
  );

  test.each(["%'s calendar is private", "Cannot open %'s inbox"])('in %j, whoever the owner is', (template) => {
    expect(distinct(template, ['Priya', 'Mohammed', 'José', 'Mary Jane', "O'Brien", 'Иван'])).toHaveLength(1);
  });

  test.each(['Call to % failed', "%'s feed is empty"])('but in %j a name is that of a service', (template) => {
    expect(distinct(template, ['Mailgun', 'Reddit'])).toHaveLength(2);
  });

  test('but a state is not a name', () => {
    expect(distinct('Cannot move to %', ['Cancelled', 'Shipped', 'Archived'])).toHaveLength(3);
  });

  test.each([
    ['1 validation error', '2 validation errors'],
    ['Found 1 critical issue', 'Found 3 critical issues'],
    ['Import failed: 1 row is invalid', 'Import failed: 12 rows are invalid'],
    ['There is 1 conflict', 'There are 2 conflicts'],
    ['1 required field is missing', '2 required fields are missing'],
    ['1 child process died', '2 child processes died'],
    ['1 test suite failed to run', '3 test suites failed to run'],
    ['1 dependency was not found', '2 dependencies were not found'],
    ['1 person is not invited', '2 people are not invited'],
    ['Found 1 new unresolved conflict', 'Found 2 new unresolved conflicts'],
    ['1 conflict not resolved', '2 conflicts not resolved'],
    ['1 job unexpectedly failed', '2 jobs unexpectedly failed'],
    ['worker 1 lost connection', 'worker 2 lost connection'],
  ])('%j and %j', (one, many) => {
    expect(normalized(one)).toBe(normalized(many));
  });

  const pydantic = (field: string) =>
    `${field}\n  Field required [type=missing, input_value={}, input_type=dict]\n    For further information visit https://errors.pydantic.dev/2.11/v/missing`;

  test("however many of a list's items Pydantic refuses", () => {
    expect(normalized(`2 validation errors for Call\n${pydantic('rows.0.sku')}\n${pydantic('rows.1.sku')}`)).toBe(
      normalized(`1 validation error for Call\n${pydantic('rows.0.sku')}`),
    );
  });

  const ZOD = [
    { code: 'invalid_type', path: ['name'], message: 'Required' },
    { code: 'too_big', path: ['age'], message: 'Too big' },
    { code: 'invalid_format', path: ['rows', 3, 'url'], message: 'Invalid URL' },
  ];

  test.each<[string, any[], (issues: any[]) => string]>([
    [
      'commas',
      ['name is required', 'age must be a number', 'url is invalid'],
      (issues) => `Validation failed: ${issues.join(', ')}`,
    ],
    [
      'a sentence with "and"',
      ['name is required', 'age must be a number', 'url is invalid'],
      (issues) => `${issues.slice(0, -1).join(', ')} and ${issues.at(-1)}`,
    ],
    ['a list of names', ['name', 'email', 'zip_code'], (names) => `Missing required fields: ${names.join(', ')}.`],
    ['a list of quoted names', ['"name"', '"email"', '"age"'], (names) => `Unrecognized keys: ${names.join(', ')}`],
    [
      'semicolons',
      ['name: Required', 'age: Expected number, received string', 'url: Invalid URL'],
      (issues) => `${issues.join('; ')}. Please check.`,
    ],
    [
      'sentences',
      ['"name" is required', '"age" must be a number', '"url" is not allowed'],
      (issues) => issues.join('. '),
    ],
    [
      'lines',
      ['Required at name', 'Invalid input: expected number, received string at age', 'Too small at tags'],
      (issues) => `MCP error -32602: Invalid arguments for tool add: ${issues.join('\n')}`,
    ],
    [
      'labelled lines',
      ['path: Path is not absolute', 'sheet: is required', 'range: no good'],
      (issues) => issues.map((issue) => `Invalid argument: ${issue}`).join('\n'),
    ],
    [
      'bullets',
      ['name is required', 'age is required', 'url is invalid'],
      (issues) => `Bad call:\n  - ${issues.join('\n  - ')}`,
    ],
    [
      "Pydantic's blocks",
      ['name', 'age', 'url'].map(pydantic),
      (issues) => `3 validation errors for Call\n${issues.join('\n')}`,
    ],
    ["Zod's JSON", ZOD, (issues) => JSON.stringify(issues, null, 2)],
  ])('in any order of issues in %s, but not with one less', (_, issues, spell) => {
    const expected = normalized(toolError(spell(issues)));
    fc.assert(
      fc.property(fc.shuffledSubarray(issues, { minLength: 2 }), (some) => {
        expect(normalized(toolError(spell(some))) === expected).toBe(some.length === issues.length);
      }),
      { seed: 20270102, numRuns: 40 },
    );
  });

  test('sorting leaves each complaint with its field, and other lines in their order', () => {
    const [name, age] = ZOD;
    const swapped = [
      { ...name, path: age.path },
      { ...age, path: name.path },
    ];
    expect(normalized(JSON.stringify(swapped))).not.toBe(normalized(JSON.stringify([name, age])));
    expect(normalized('Sync failed\nDisk is full')).toBe('Sync failed Disk is full');
  });

  test.each(['% is greater than the maximum of 100', 'Error: % must be at most 100'])(
    'in %j, also if the number could be a status',
    (template) => {
      expect(distinct(template, ['101', '401', '429', '500'])).toHaveLength(1);
      expect(computeFingerprint(template.replace('%', '500')).category).toBe('validation');
    },
  );
});
