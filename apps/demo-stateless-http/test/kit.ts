import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';

export const main = join(__dirname, '../dist/main.mjs');
export const demo = (...args) => promisify(execFile)(process.execPath, [main, ...args]);

export function testAllScenes(sdk: string) {
  test(`all scenes go as they say on ${sdk}, in plain text that fits a terminal`, async () => {
    const { stdout, stderr } = await demo('--sdk', sdk);
    expect([stdout.match(/^\d\./gm), stdout.match(/LOOP of 3/g).length, stderr]).toEqual([
      ['1.', '2.', '3.', '4.', '5.'],
      3,
      '',
    ]);
    expect(stdout).toMatch(/order 5: fails +5 +LOOP of 3 .*kind: varied/);
    expect(stdout.split('\n').filter((line) => !/^[ -~]{0,100}$/.test(line))).toEqual([]);
  });
}
