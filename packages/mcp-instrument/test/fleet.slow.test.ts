import { setTimeout as sleep } from 'node:timers/promises';
import { describeWith } from '../../../test/kit/programs.js';
import { REDIS } from '../../../test/kit/redis.js';
import { until } from '../../../test/kit/until.js';
import { useFleet } from './kit/fleet.js';

describeWith(REDIS, 'a fleet on one Redis', () => {
  const { shared, member, fleet } = useFleet();

  test('clocks that differ by a second change no verdict, and fan-out is no loop', async () => {
    const members = await Promise.all(['0', '1000', '-1000'].map((skew) => member('ioredis', 'card', skew)));
    const kinds = async () =>
      (await Promise.all(members.map(({ order }) => order()))).flatMap(({ findings }) =>
        findings.map((finding) => finding['mcp.loop.kind']),
      );
    // A process's first call loads code, and would arrive long after the others of its fan-out.
    for (const [n, { fail }] of members.entries()) await fail(`warm-up ${n}`);
    for (let round = 0; round < 2; round++)
      await Promise.all(members.map(({ fail }, n) => fail(`fan-out ${round}`, `card ${n}`)));
    await Promise.all(members.map(({ fail }) => fail('parallel', 'same', 'wait')));
    expect(await kinds()).toEqual([]);

    for (const n of [1, 0, 2]) await members[n].fail('slow retries', 'same', 'wait');
    expect(await kinds()).toEqual(['identical']);
    for (const n of [1, 0, 2]) await sleep(400).then(() => members[n].fail('exploring', `card ${n}`));
    expect(await kinds()).toEqual(['identical', 'varied']);
  });

  test('10,000 concurrent spends from four processes add up exactly, and pass the budget once', async () => {
    const members = await fleet('ioredis', 'iovalkey', 'redis', 'redis');
    const reports = await Promise.all(members.map(({ order }) => order({ tool: 'spend', count: 2500 })));
    expect(reports.map(({ answered }) => answered)).toEqual([2500, 2500, 2500, 2500]);
    // A busy machine can make Redis look slow, and the spend is then stored a little later.
    for (const { order } of members) await until(async () => (await order()).reasons.length === 0);
    await until(async () => Number(await shared.admin.mget(await shared.admin.keys('*budget*'))) >= 10_000 * 1e6);
    expect(await shared.admin.mget(await shared.admin.keys('*budget*'))).toEqual([String(10_000 * 1e6)]);
    const alerts = async () => (await Promise.all(members.map(({ order }) => order()))).flatMap((it) => it.findings);
    await until(async () => (await alerts()).length > 0);
    expect(await alerts()).toMatchObject([{ eventName: 'mcp.tool.budget.exceeded' }]);
  });

  test('a schema that changes across a restart is reported once, while old and new processes take turns', async () => {
    const first = await member('redis');
    await first.post('tools/list');
    first.child.kill();
    const members = await Promise.all([member('redis', 'iban'), member('redis', 'iban'), member('redis')]);
    const seen = [];
    for (let n = 0; n < 6; n++) seen[n % 3] = await members[n % 3].post('tools/list');
    expect(seen).toMatchObject([[{ 'mcp.tool.schema_drift.changed_paths': ['input.card', 'input.iban'] }], [], []]);
  });

  test.each([
    ['stopped and restarted', () => shared.redis.stop(), () => shared.redis.start()],
    ['paused', () => shared.redis.pause(), () => shared.redis.resume()],
  ])(
    'with Redis %s under load, calls do not wait, memory is bounded, and sharing resumes',
    async (_, breakIt, mend) => {
      const members = await fleet('ioredis', 'redis');
      const load = () => Promise.all(members.map(({ order }) => order({ tool: 'pay', count: 4000 })));
      await Promise.all([load(), breakIt()]);
      const rounds = [];
      for (let n = 0; n < 6; n++) rounds.push(await load());
      for (const [n, report] of rounds[5].entries()) {
        expect(report).toMatchObject({ answered: 4000, observationIntegrity: 'DEGRADED', reasons: ['store_down'] });
        // The heap rises and falls with the commands that the client has queued.
        expect(report.heap - Math.max(...rounds.slice(0, 3).map((round) => round[n].heap))).toBeLessThan(3e6);
      }
      await mend();
      for (const { order } of members) await until(async () => (await order()).reasons.length === 0);
      const seen = [];
      for (const n of [0, 1, 0]) seen.push((await members[n].fail('ann')).length);
      expect(seen).toEqual([0, 0, 1]);
    },
  );
});
