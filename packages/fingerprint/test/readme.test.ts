import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';

const root = join(__dirname, '..');
const readme = readFileSync(join(root, 'README.md'), 'utf8');
const examples = [...readme.matchAll(/^## (.+)\n[^#`]*(?:`[^`\n]+`[^#`]*)*```js\n([^]*?)```\n\n```text\n([^]*?)```/gm)];

test('every example in the README shows its output', () => {
  expect(examples).toHaveLength(readme.split('```js').length - 1);
});

// Run from the package's folder, `@x/fingerprint` is the built package, resolved through its own `exports`.
test.each(examples.map((match) => match.slice(1)))('%s prints what the README shows', (_, code, output) => {
  expect(execFileSync(process.execPath, ['--input-type=module'], { cwd: root, input: code, encoding: 'utf8' })).toBe(
    output,
  );
});

test('the examples that need no other package pass strict TypeScript', () => {
  const pages = readme + readFileSync(join(root, '../../docs/fingerprints.md'), 'utf8');
  const sources = new Map(
    [...pages.matchAll(/```js\n([^]*?)```/g)]
      .filter(([, code]) => !code.includes("'express'"))
      .map(([, code], i) => [join(root, `example-${i}.mts`), code]),
  );
  const options = { strict: true, noEmit: true, skipLibCheck: true, module: ts.ModuleKind.NodeNext, types: [] };
  const host = ts.createCompilerHost(options);
  host.readFile = (path) => sources.get(join(path)) ?? ts.sys.readFile(path);
  const diagnostics = ts.getPreEmitDiagnostics(ts.createProgram([...sources.keys()], options, host));
  expect([...sources.values()].join()).toContain('classifiers');
  expect(diagnostics.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, '\n'))).toEqual([]);
});
