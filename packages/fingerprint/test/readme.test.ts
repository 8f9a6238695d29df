import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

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
