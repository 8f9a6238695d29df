import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { emptyFolder } from '../../../test/kit/folders.js';

test('no id, model name or message that is cut from a huge string keeps that string alive', () => {
  const args = ['--expose-gc', '--no-warnings', join(__dirname, 'fixtures/huge-strings.mjs'), emptyFolder().path];
  const { grownMb, spans } = JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' }));
  expect(spans).toBe(24);
  expect(grownMb).toBeLessThan(12);
});
