import { describeWith } from '../../../test/kit/programs.js';
import { REDIS, startRedis } from '../../../test/kit/redis.js';
import { demo, testAllScenes } from './kit.js';

testAllScenes('v1');

describeWith(REDIS, 'the demo with --redis', () => {
  test('two processes see one loop', async () => {
    const redis = await startRedis();
    const { stdout } = await demo('--redis', redis.url).finally(redis.stop);
    expect(stdout).toMatch(/5b\.[^]*process 1: fails for ann +2 +LOOP of 3/);
  });
});
