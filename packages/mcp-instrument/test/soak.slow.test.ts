import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';

test('10,000 fresh servers and 100,000 distinct callers, tools and models leave heap, timers and series flat', async () => {
  const soak = promisify(execFile)(process.execPath, ['--expose-gc', join(__dirname, 'fixtures/soak.mjs'), '100000']);
  await expect(soak).resolves.toMatchObject({ stdout: expect.stringContaining('100000') });
}, 900_000);
