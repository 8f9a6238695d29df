import { chmodSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { emptyFolder } from '../../../test/kit/folders.js';
import { until } from '../../../test/kit/until.js';
import { axisOver, Trend } from '../src/view/trend.js';
import { launch, runToEnd } from './kit/command.js';
import { playIncident } from './kit/incident.js';
import { ask, call, journalOf, markedEntries, shown, startView } from './kit/view.js';

const sum = (counts: number[]) => counts.reduce((a, b) => a + b, 0);

test('nothing is served without the token, to a foreign Host or Origin, or for a method that writes', async () => {
  const { origin, token } = await startView(['--journal', journalOf([call()]).path]);
  const { port } = new URL(origin);
  for (const path of ['/', '/page.js', '/page.css', '/api/overview', '/api/calls']) {
    const url = `${origin}${path}?token=${token}`;
    const cases = [
      [200, url, {}],
      [200, url, { headers: { host: `localhost:${port}`, origin: `http://localhost:${port}` } }],
      [401, origin + path, {}],
      [401, `${origin}${path}?token=&ticket=`, {}],
      [401, `${origin}${path}?token=${'0'.repeat(token.length)}`, {}],
      [401, `${origin}${path}?token=${'é'.repeat(token.length)}`, {}],
      [403, url, { headers: { host: `evil.example:${port}` } }],
      [403, url, { headers: { host: '127.0.0.1.evil.example', origin: 'http://127.0.0.1.evil.example' } }],
      [403, url, { headers: { origin: 'https://evil.example' } }],
      [403, url, { headers: { origin: 'http://127.0.0.1:1' } }],
      [403, url, { headers: { origin: 'null' } }],
      [405, url, { method: 'POST' }],
      [405, url, { method: 'DELETE' }],
    ] as const;
    for (const [status, address, options] of cases) {
      const reply = await ask(address, options);
      expect([address, options, reply.status]).toEqual([address, options, status]);
      expect(reply.headers['content-security-policy']).toMatch(/^default-src 'none'; (?!.*(unsafe|\*|http))/);
      if (status !== 200) expect(reply.body).not.toMatch(new RegExp(`${token}|shop`));
    }
  }
  for (const path of ['/../main.mjs', '//', '/api/constructor', '/%'])
    expect(await ask(origin, { path: `${path}?token=${token}` })).toMatchObject({ status: 404 });
  expect(await ask(`${origin}/api/overview?range=ever&token=${token}`)).toMatchObject({ status: 400 });
});

test('the browser is started with an address that works once, and not with the token', async () => {
  const bin = emptyFolder();
  for (const name of ['xdg-open', 'open']) {
    bin.write(name, `#!/bin/sh\necho "$1" > ${bin.path}/opened`);
    chmodSync(join(bin.path, name), 0o755);
  }
  const [url] = await launch(['view', '--journal', journalOf().path], { PATH: bin.path }).printed(/(.+)\n/);
  const opened = () => (existsSync(`${bin.path}/opened`) ? readFileSync(`${bin.path}/opened`, 'utf8').trim() : '');
  await until(opened);
  const { search } = new URL(url);
  expect(opened()).not.toContain(search.slice(-32));
  expect(await ask(opened())).toMatchObject({ status: 303, headers: { location: `/${search}` } });
  expect(await ask(opened())).toMatchObject({ status: 401 });
});

test('wrong usage is one line that names the cause', async () => {
  const { port } = new URL((await startView(['--journal', journalOf().path])).origin);
  for (const [args, text] of [
    [['--port', port], 'It is in use'],
    [['--port', 'http'], 'from 0 to 65535'],
    [['--demo', '--journal', 'x'], 'does not go with --journal'],
    [['--journal', __filename], "can't be read (ENOTDIR)"],
  ] as const) {
    const { status, stderr } = runToEnd(['view', '--no-open', ...args]);
    expect(status).toBeGreaterThan(0);
    expect(stderr).toMatch(/^mcp-instrument: .*\n$/);
    expect(stderr).toContain(text);
  }
});

test('it says of the incident what report says', async () => {
  const journal = await playIncident();
  const report = JSON.parse(runToEnd(['report', '--json', '--journal', journal]).stdout);
  const printed = runToEnd(['report', '--journal', journal]).stdout.replace(/\s+/g, ' ');
  const { data } = await startView(['--journal', journal]);
  const overview = await data('overview');
  expect(overview.tools).toEqual(report.tools);
  expect([sum(overview.calls), sum(overview.failures)]).toEqual([41, 10]);
  expect(overview.deploys).toMatchObject([{ version: '1.5.0' }]);
  expect(overview.items).toHaveLength(4);
  for (const { title, details, advice } of overview.items)
    for (const text of [title, ...details, advice]) expect(printed).toContain(text);
  for (const failure of report.failures) {
    const found = await data('failure', { of: 'shop', name: failure.fingerprint });
    expect([found.failure, sum(found.trend)]).toEqual([failure, failure.count]);
  }
});

test('the time range and the server narrow every view', async () => {
  const failed = (server, minutesAgo) => {
    const failure = { fingerprint: `f${minutesAgo}`, channel: 'execution', origin: 'thrown' };
    return call({ server, tool: `t${minutesAgo}`, at: Date.now() - minutesAgo * 60_000, outcome: 'error', failure });
  };
  const { data } = await startView([
    '--journal',
    journalOf([failed('a', 1), failed('a', 30), failed('b', 2), failed('b', 3000)]).path,
  ]);
  for (const [scope, count] of [
    [{}, 4],
    [{ range: '24h' }, 3],
    [{ range: '15m' }, 2],
    [{ server: 'b' }, 2],
    [{ server: 'a', range: '15m' }, 1],
    [{ server: 'c' }, 0],
  ] as const) {
    const [overview, failures, tools, { calls }] = await Promise.all(
      ['overview', 'failures', 'tools', 'calls'].map((view) => data(view, scope)),
    );
    expect([overview.sums.calls, sum(overview.calls), failures.count, tools.count, calls.length]).toEqual(
      Array(5).fill(count),
    );
  }
});

test('totals gain new calls, and lose those that leave the range or whose file is deleted', async () => {
  const journal = journalOf([call()]);
  const { data } = await startView(['--journal', journal.path]);
  const calls = async (range) => (await data('overview', { range })).sums.calls;
  expect([await calls('all'), await calls('15m')]).toEqual([1, 1]);
  const file = journal.add([call(), call({ at: Date.now() - 899_000 })], 1);
  expect(await calls('all')).toBe(3);
  await until(async () => (await calls('15m')) === 2);
  rmSync(file);
  await until(async () => (await calls('all')) === 1 && (await data('calls')).calls.length === 1);
});

test('a search reaches the whole journal, and paging reaches every call', async () => {
  const start = Date.now() - 100_000;
  const entries = Array.from({ length: 1500 }, (_, n) =>
    call({ at: start + n, tool: `Tool${n}.`, caller: `c${n % 3}` }),
  );
  const journal = journalOf();
  for (const file of [0, 1, 2])
    journal.add(
      entries.filter((_, n) => n % 3 === file),
      file,
    );
  const { data } = await startView(['--journal', journal.path]);
  expect((await data('calls', { q: ' "tOOl7."  [SHOP] ' })).calls).toMatchObject([{ at: start + 7 }]);
  expect((await data('calls', { q: 'tool7.', caller: 'c0' })).calls).toEqual([]);
  const seen = new Set();
  for (let page = { calls: [], more: true }; page.more;) {
    page = await data('calls', { until: page.calls.at(-1)?.at ?? '' });
    for (const { at } of page.calls) seen.add(at);
  }
  expect([...seen]).toEqual(entries.map(({ at }) => at).reverse());
});

test('quick calls whose rounded start times disagree with their order keep their order', async () => {
  const at = Date.now();
  const entries = [0, 1, 0, 0, 1, -50].map((offset, n) => call({ at: at + offset, tool: String(n) }));
  const { data } = await startView(['--journal', journalOf(entries).path]);
  expect((await data('calls')).calls.map(({ tool }) => tool).join('')).toBe('432105');
});

test('control characters are spelled out, and such a name still finds its tool, caller and server', async () => {
  const { api } = await startView(['--journal', journalOf(markedEntries()).path]);
  const scope = { server: shown('server'), of: shown('server') };
  const replies = await Promise.all([
    api('overview', scope),
    api('tool', { ...scope, name: shown('tool') }),
    api('failure', { ...scope, name: '0123456789abcdef' }),
    api('calls', { ...scope, caller: shown('callerId') }),
  ]);
  for (const { data } of replies) {
    expect(JSON.stringify(data)).toContain(JSON.stringify(shown('tool')));
    expect(JSON.stringify(data)).not.toMatch(/\u202e|[^\\]\\u00(1b|00)/);
  }
});

test("--demo plays its incident into a journal that is deleted, and into none of the user's", async () => {
  const [tmp, home] = [emptyFolder().path, emptyFolder().path];
  const env = {
    TMPDIR: tmp,
    HOME: home,
    OTEL_MCP_JOURNAL: home,
    OTEL_MCP_ENABLED: 'true',
    OTEL_MCP_PROTOCOL: 'console',
  };
  const { data, child, ended, output } = await startView(['--demo'], env);
  const titles = async () => (await data('overview')).items.map(({ title }) => title).join('\n');
  for (const title of [
    /^summarise was called/m,
    /^invoice failed/m,
    /^forecast failed/m,
    /^forecast changed/m,
    /^Clients reject refund/m,
  ])
    await until(async () => title.test(await titles()));
  expect(readdirSync(tmp)).toHaveLength(1);
  child.kill('SIGINT');
  expect(await ended).toMatchObject({ signal: 'SIGINT' });
  expect([readdirSync(tmp), readdirSync(home)]).toEqual([[], []]);
  expect(output.stderr).toMatch(/^mcp-instrument: Playing.*\n$/);
});

test('a trend counts each time in the bar that holds it, whatever the order and the spread', () => {
  const times = fc
    .integer({ min: 2, max: 12 })
    .chain((digits) => fc.array(fc.integer({ min: 0, max: 10 ** digits }), { minLength: 1, maxLength: 40 }));
  fc.assert(
    fc.property(times, fc.nat(), (offsets, later) => {
      const ats = offsets.map((offset) => 1_798_891_234_567 + offset);
      const trend = new Trend();
      for (const at of ats) trend.add(at);
      const axis = axisOver(Math.min(...ats), Math.max(...ats) + later);
      const within = (bar) =>
        ats.filter((at) => at >= axis.start + bar * axis.width && at < axis.start + (bar + 1) * axis.width);
      expect(trend.along(axis)).toEqual(Array.from({ length: axis.length }, (_, bar) => within(bar).length));
      expect(sum(trend.along(axis))).toBe(ats.length);
      expect(axis.length).toBeLessThanOrEqual(101);
    }),
    { seed: 1 },
  );
});
