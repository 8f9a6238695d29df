import { join } from 'node:path';
import { computeFingerprint } from '@x/fingerprint';
import ts from 'typescript';
import { COUNTERS, HISTOGRAMS, METRIC_SAFE_ATTRIBUTES, toSpanAttributes } from '../src/index.js';

test('a fingerprint becomes six attributes, none of which holds its message', () => {
  const failure = computeFingerprint('card declined');
  expect(toSpanAttributes(failure)).toEqual({
    'mcp.failure.fingerprint': failure.fingerprint,
    'mcp.failure.cause_fingerprint': failure.causeFingerprint,
    'mcp.failure.signature': failure.signature,
    'mcp.failure.category': 'internal',
    'mcp.failure.origin': 'thrown',
    'mcp.failure.error_class': failure.inputs.errorClass,
  });
});

test('of a failure, only category and origin are labels of any metric', () => {
  const labels = Object.values({ ...COUNTERS, ...HISTOGRAMS }).flatMap((metric) => metric.labels);
  expect([...new Set(labels.filter((label) => label.startsWith('mcp.failure.')))]).toEqual(METRIC_SAFE_ATTRIBUTES);
  expect(METRIC_SAFE_ATTRIBUTES).toEqual(['mcp.failure.category', 'mcp.failure.origin']);
  expect(Object.isFrozen(METRIC_SAFE_ATTRIBUTES)).toBe(true);
});

test('any other attribute of a fingerprint fails to compile as a label', () => {
  const file = join(__dirname, '../use.ts');
  const lines = [
    "import { ATTRIBUTE_KEYS as A, toSpanAttributes, type Labels } from './dist/index.mjs';",
    "declare function count(labels: Labels<'mcp.tool.errors'>): void; const safe = { [A.CATEGORY]: 'x', [A.ORIGIN]: 'x' };",
    'count(safe);',
    "count({ [A.FINGERPRINT]: 'x' });",
    "count({ ...safe, ...{ [A.SIGNATURE]: 'x' } });",
    "const wider = { ...safe, [A.ERROR_CLASS]: 'x' }; count(wider);",
    'count(toSpanAttributes(null!));',
  ];
  const options = {
    strict: true,
    module: ts.ModuleKind.Preserve,
    types: [],
    lib: ['lib.es2020.d.ts'],
    skipLibCheck: true,
  };
  const host = ts.createCompilerHost(options);
  const { readFile } = host;
  host.readFile = (name) => (name === file ? lines.join('\n') : readFile(name));
  const problems = ts.getPreEmitDiagnostics(ts.createProgram([file], options, host));
  expect(problems.map((problem) => problem.file.getLineAndCharacterOfPosition(problem.start).line)).toEqual([
    3, 4, 5, 6,
  ]);
});
