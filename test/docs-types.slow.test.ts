import { join } from 'node:path';
import ts from 'typescript';
import { snippets } from './kit/folders.js';
import { PAGES, UMBRELLA } from './kit/pages.js';

// They are JavaScript, so a parameter may go without a type. The frameworks' packages are not installed here.
test('the examples pass strict TypeScript', () => {
  const sources = new Map(
    PAGES.filter((page) => !['docs/frameworks.md', 'packages/fingerprint/README.md'].includes(page)).flatMap((page) =>
      snippets(page, 'js').map((code, n) => [join(UMBRELLA, `${page.replaceAll('/', '-')}-${n}.mts`), code] as const),
    ),
  );
  const options = {
    strict: true,
    noImplicitAny: false,
    skipLibCheck: true,
    module: ts.ModuleKind.NodeNext,
    types: ['node'],
  };
  const host = ts.createCompilerHost(options);
  host.readFile = (path) => sources.get(join(path)) ?? ts.sys.readFile(path);
  const diagnostics = ts.getPreEmitDiagnostics(ts.createProgram([...sources.keys()], options, host));
  expect([...sources.values()].join()).toContain('classifiers');
  expect(ts.formatDiagnostics(diagnostics, host)).toBe('');
});
