import { times, tool, tools, tracker } from './drift/tracker.js';

describe('a store', () => {
  test.each([
    ['the same tools', () => []],
    ['a definition that differs each time', (n) => [tool('clock', 'string', `It is ${n}.`)]],
  ])('stops growing under a flood of made-up views with %s, and keeps the baselines that it had', async (_, extra) => {
    const { store, list, user } = tracker();
    await list([tool('a'), ...extra('then')]);
    await user('ann', tools('b'));
    for (const n of times(5000)) await list([tool('a'), ...extra(n)], { view: n });
    expect(store.values.size).toBeLessThan(160);
    expect(store.text().length).toBeLessThan(1e6);
    expect(await list([tool('a', 'number'), ...extra('then')])).toEqual(['a type_changed']);
    expect(await user('ann', [tool('b', 'number')])).toEqual(['b type_changed']);
    await list(tools('c'), { view: 'late' });
    expect(await list([], { view: 'late' })).toEqual(['c tool_removed']);
  });
});
