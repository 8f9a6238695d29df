import { spawn } from 'node:child_process';
import { until } from '../../../test/kit/until.js';
import { wentAsTold } from '../src/scene.js';
import { demo, main, testAllScenes } from './kit.js';

testAllScenes(' V2');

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
