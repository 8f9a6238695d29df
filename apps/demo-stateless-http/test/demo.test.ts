import { execFile, spawn } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describeWith } from '../../../test/kit/programs.js';
import { REDIS, startRedis } from '../../../test/kit/redis.js';
import { until } from '../../../test/kit/until.js';
import { wentAsTold } from '../src/scene.js';

const main = join(__dirname, '../dist/main.mjs');
const demo = (...args) => promisify(execFile)(process.execPath, [main, ...args]);

test.each(['v1', ' V2'])('all scenes go as they say on %s, in plain text that fits a terminal', async (sdk) => {
  const { stdout, stderr } = await demo('--sdk', sdk);
  expect([stdout.match(/^\d\./gm), stdout.match(/LOOP of 3/g).length, stderr]).toEqual([
    ['1.', '2.', '3.', '4.', '5.'],
    3,
    '',
  ]);
  expect(stdout).toMatch(/order 5: fails +5 +LOOP of 3 .*kind: varied/);
  expect(stdout.split('\n').filter((line) => !/^[ -~]{0,100}$/.test(line))).toEqual([]);
});

test('a scene that shows something else does not pass', () => {
  const scene: any = { expected: { failures: [1] } };
  const seen: any = { failuresSoFar: 1, evictions: [] };
  expect([wentAsTold(scene, [seen]), wentAsTold(scene, [{ ...seen, loopLength: 3 }]), wentAsTold(scene, [])]).toEqual([
    true,
    false,
    false,
  ]);
});

test.each(['--sdk=v3', '--sdks'])('%s is refused with the usage', async (arg) => {
  await expect(demo(arg)).rejects.toMatchObject({ code: 1, stderr: expect.stringContaining('Usage:') });
});

test('--serve shows a loop for the request that it suggests', async () => {
  const child = spawn(process.execPath, [main, '--serve']);
  let output = '';
  child.stdout.on('data', (chunk) => (output += chunk));
  try {
    await until(() => output.includes('retry loop'));
    const [, url, body] = /curl (\S+)[^]*-d '(.*)'/.exec(output);
    const headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
    for (let n = 0; n < 3; n++)
      expect(await (await fetch(url, { method: 'POST', headers, body })).text()).toContain('Card declined');
    await until(() => output.includes('LOOP of 3'));
  } finally {
    child.kill();
  }
});

describeWith(REDIS, 'the demo with --redis', () => {
  test('two processes see one loop', async () => {
    const redis = await startRedis();
    const { stdout } = await demo('--redis', redis.url).finally(redis.stop);
    expect(stdout).toMatch(/5b\.[^]*process 1: fails for ann +2 +LOOP of 3/);
  });
});
