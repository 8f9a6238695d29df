import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DAY, times, tool, tools, tracker } from './drift/tracker.js';

describe('a store', () => {
  test('is asked once for an unchanged listing, in any order, and written to once a day', async () => {
    const { store, clock, list } = tracker();
    await list(tools('abc'));
    Object.assign(store, { steps: 0, writes: 0 });
    await list(tools('cab'));
    expect([store.steps, store.writes]).toEqual([1, 0]);
    for (let day = 0; day < 90; day++, clock.now += DAY) await list(tools('abc'));
    clock.now += 28 * DAY;
    expect(await list([tool('a', 'number'), ...tools('bc')])).toEqual(['a type_changed']);
  });

  test('forgets a view that was idle for 30 days', async () => {
    const { clock, list } = tracker();
    await list(tools('a'));
    clock.now += 30 * DAY;
    expect(await list(tools('b'))).toEqual([]);
  });

  test('gets no description, enum string, pattern or default', async () => {
    const { store, user } = tracker();
    const field = { enum: ['SECRET', { SECRET: 1 }], default: 'SECRET', title: 'SECRET', examples: ['SECRET'] };
    const text = {
      pattern: 'SECRET',
      format: 'SECRET',
      contentEncoding: 'SECRET',
      $ref: 'SECRET',
      type: ['string', 'SECRET'],
    };
    const inputSchema = {
      properties: { field, text },
      patternProperties: { SECRET: {} },
      if: { const: 'SECRET' },
      then: field,
    };
    await user('SECRET', [{ name: 't', description: 'SECRET', annotations: { title: 'SECRET' }, inputSchema }]);
    expect(store.text()).toContain('.field');
    expect(store.text()).not.toContain('SECRET');
  });

  test('holds an enum once, however many fields refer to it', async () => {
    const { store, find } = tracker();
    const shared = (size) => {
      const properties = {
        ...times(1000).map((n) => ({ description: `Field ${n}`, anyOf: [{ $ref: '#/$defs/code' }, { type: 'null' }] })),
      };
      return [
        {
          name: 't',
          inputSchema: { type: 'object', properties, $defs: { code: { enum: times(size).map((n) => `v${n}`) } } },
        },
      ];
    };
    await find(shared(4000));
    expect(store.text().length).toBeLessThan(3 * JSON.stringify(shared(4000)).length);
    expect(await find(shared(3999))).toMatchObject([{ type: 'type_changed', breaking: true }]);
  });

  test('holds each definition once, however many users see it', async () => {
    const { store, user } = tracker();
    for (const n of times(200)) await user(n, [...tools('abc'), tool(`own ${n}`)]);
    expect(store.text().match(/"name":"a"/g)).toHaveLength(1);
  });

  test('that stops answering at any step gives no false finding, and the change is reported exactly once', async () => {
    const after = [tool('a', 'number'), tool('c')];
    for (const steps of times(30)) {
      const { store, user } = tracker();
      await user('ann', tools('ab'));
      store.answersUntil = store.steps + steps;
      const during = await user('ann', after);
      store.answersUntil = Infinity;
      const found = [...during, ...(await user('ann', after)), ...(await user('ann', after))];
      expect(found.sort()).toEqual(['a type_changed', 'b tool_removed', 'c tool_added']);
    }
  });

  test('is shown the listings of one view in the order in which they came', async () => {
    const { list } = tracker();
    expect(await Promise.all(['a', 'ab', 'b'].map((names) => list(tools(names))))).toEqual([
      [],
      ['b tool_added'],
      ['a tool_removed'],
    ]);
  });

  test('is given the definitions once when many users list at the same time', async () => {
    const { store, user } = tracker();
    const listed = times(200).map((n) => tool(`tool ${n}`));
    await Promise.all(times(100).map((n) => user(n, listed)));
    expect(store.steps).toBeLessThan(200 + 100 * 8);
  });

  // Users keep this state across upgrades. If it changes, what was stored before must still be read.
  test('is written in the pinned format', async () => {
    const { store, user, page } = tracker();
    const id = { type: 'string', enum: ['x', 'y'], maxLength: 9, description: 'An id.' };
    await user('ann', [{ name: 'a', inputSchema: { type: 'object', properties: { id }, required: ['id'] } }]);
    await page(tools('b'), undefined, 'n');
    expect([...store.values].map((entry) => entry.join(' ')).sort()).toMatchSnapshot();
  });

  test('that has lost a definition still shows that the tool changed', async () => {
    const { store, list } = tracker();
    await list(tools('a'));
    for (const key of store.values.keys()) if (key.startsWith('drift-definitions')) store.values.set(key, '[{"id":1}]');
    expect(await list([tool('a', 'number')])).toEqual(['a unknown']);
  });
});

describe('pages', () => {
  const walk = async (page, ...pages) => {
    const cursorTo = (n) => (n > 0 && n < pages.length ? ' '.repeat(n - 1) : undefined);
    const found = [];
    for (const [n, names] of pages.entries()) found.push(...(await page(tools(names), cursorTo(n), cursorTo(n + 1))));
    return found;
  };

  test('show exactly the tools that came and went, wherever the pages break', async () => {
    const paged = fc.tuple(fc.shuffledSubarray([...'abcdefg']), fc.integer({ min: 1, max: 4 }));
    const cut = ([names, size]) =>
      times(Math.floor(names.length / size) + 2).map((n) => names.slice(n * size, (n + 1) * size));
    for (const [before, after] of fc.sample(fc.tuple(paged, paged), { seed: 3, numRuns: 100 })) {
      const { page } = tracker();
      expect(await walk(page, ...cut(before))).toEqual([]);
      const only = (from, other, type) =>
        from[0].filter((name) => !other[0].includes(name)).map((name) => `${name} ${type}`);
      const expected = [...only(before, after, 'tool_removed'), ...only(after, before, 'tool_added')];
      expect((await walk(page, ...cut(after))).sort()).toEqual(expected.sort());
    }
  });

  test('show no removal where one was skipped, repeated or left for later', async () => {
    const { clock, page } = tracker();
    await walk(page, 'a', 'b', 'c');
    const found = [
      await page(tools('c'), ' ', undefined),
      await page(tools('a'), undefined, ''),
      await page(tools('c'), ' ', undefined),
    ];
    clock.now += DAY;
    expect([...found, await page([], '', undefined)].flat()).toEqual([]);
  });

  test('of two sessions that have the same cursors are kept apart', async () => {
    const { list } = tracker();
    const page = (names, sessionId, cursor, nextCursor?) =>
      list(tools(names), { complete: false, page: { sessionId, cursor, nextCursor } });
    await list(tools('abc'));
    const found = [
      await page('ab', 'x', undefined, 'n'),
      await page('a', 'y', undefined, 'n'),
      await page('c', 'x', 'n'),
      await page('bc', 'y', 'n'),
    ];
    expect(found.flat()).toEqual([]);
  });
});

describe('users who each list once', () => {
  const [old, changed, admin] = [tools('ab'), [tool('a', 'number'), tool('b')], tools('abx')];

  /** Each visit is a new user's listing, and the start of the process that served it. */
  async function visit(...visits) {
    const { user, clock } = tracker();
    const found = [];
    for (const [n, [listed, started]] of visits.entries()) {
      clock.now += DAY / 12;
      found.push(...(await user(n, listed, started)).map((drift) => `${n}: ${drift}`));
    }
    return found;
  }
  const many = (count, listed, started) => times(count).map(() => [listed, started]);

  test('show a changed tool at the second of them, and one that came or went at the third', async () => {
    const found = await visit(...many(3, old, 1), ...many(6, [tool('a', 'number'), tool('c')], 2));
    expect(found).toEqual(['4: a type_changed', '5: b tool_removed', '5: c tool_added']);
  });

  test('show a rolling deploy once, and the next deploy too', async () => {
    const rolling = [
      [changed, 3],
      [old, 1],
      [old, 2],
      [changed, 4],
      [old, 2],
      [changed, 3],
      [changed, 4],
    ];
    const found = await visit([old, 1], [old, 2], ...rolling, ...many(3, old, 5));
    expect(found).toEqual(['5: a type_changed', '10: a type_changed']);
  });

  test('show a deploy of a shared tool beside tools of their own', async () => {
    const visits = times(8).map((n) => [
      [...(n < 4 ? old : changed), tool(`own ${n}`), tool('me', 'string', `User ${n}`)],
      n < 4 ? 1 : 2,
    ]);
    expect(await visit(...visits)).toEqual(['5: a type_changed']);
  });

  test.each([
    ['a run of admins in one process', [...many(9, old, 1), ...many(9, admin, 1), ...many(9, changed, 1)]],
    ['admins first after a restart, where one was seen before', [[admin, 1], ...many(9, old, 1), ...many(9, admin, 2)]],
    [
      'the first admins ever, right after a restart',
      [...many(9, old, 1), ...many(2, admin, 2), [old, 2], ...many(9, admin, 3)],
    ],
    ['one odd user before a restart', [[changed, 1], ...many(9, old, 2)]],
    ['a process for each user', times(40).map((n) => [n % 8 < 4 && n > 0 ? admin : old, n])],
  ])('show no deploy in %s', async (_, visits) => {
    expect(await visit(...visits)).toEqual([]);
  });
});

describe('a baseline that version 0.1 stored', () => {
  // Written by that version, from these tools.
  const { tools: listed, stored } = JSON.parse(readFileSync(join(__dirname, 'drift/format-1.json'), 'utf8'));
  const edited = (edit) => {
    const copy = structuredClone(listed);
    edit(copy[0].inputSchema, copy);
    return copy;
  };

  test.each([
    ['an unchanged server', () => {}],
    ['a computed default', ({ properties }) => (properties.requestId.default = '7dec11d0')],
    ['a loose object that became a plain one', (input) => delete input.additionalProperties],
    ['an enum that gained its type', (_, all) => (all[3].inputSchema.properties.size.type = 'string')],
  ])('gives no finding for %s, and is carried over', async (_, edit) => {
    const { store, list } = tracker(stored);
    expect([await list(edited(edit)), await list(edited(edit))]).toEqual([[], []]);
    expect([...store.values.keys()].filter((key) => key in stored)).toEqual([]);
    expect(await list(edited(edit).slice(1))).toEqual(['search tool_removed']);
  });

  test.each([
    ['field_removed', true, ['input.limit'], ({ properties }) => delete properties.limit],
    ['required_changed', true, ['input.tags'], ({ required }) => required.push('tags')],
    ['type_changed', true, ['input.sort'], ({ properties }) => properties.sort.anyOf[0].enum.pop()],
    ['type_changed', false, ['input.tags[]'], ({ properties }) => delete properties.tags.items],
    [
      'type_changed',
      false,
      ['input.query'],
      ({ properties: { query } }) => Object.assign(query, { type: ['string', 'array'], items: { type: 'string' } }),
    ],
    ['unknown', false, ['input.limit'], ({ properties }) => (properties.limit.maximum = 10)],
    ['description_changed', false, ['description'], (_, all) => (all[1].description = 'Pays.')],
    ['tool_removed', true, [], (_, all) => all.pop()],
    ['tool_added', false, [], (_, all) => all.push(tool('new'))],
  ])('shows %s, breaking: %s, at %j', async (type, breaking, paths, edit) => {
    expect(await tracker(stored).find(edited(edit))).toMatchObject([{ type, breaking, paths }]);
  });

  test('is compared page by page', async () => {
    const { page } = tracker(stored);
    const now = edited((_, all) => (all[2].description = 'Walks.'));
    expect(await page(now.slice(0, 1), undefined, 'n')).toEqual([]);
    expect((await page(now.slice(1, 3), 'n', undefined)).sort()).toEqual([
      'pick tool_removed',
      'walk description_changed',
    ]);
  });

  test('outlasts a store that stops answering while it is carried over', async () => {
    for (const steps of times(20)) {
      const { store, list } = tracker(stored);
      store.answersUntil = steps;
      const during = await list(listed.slice(1));
      store.answersUntil = Infinity;
      expect([...during, ...(await list(listed.slice(1)))]).toEqual(['search tool_removed']);
    }
  });
});
