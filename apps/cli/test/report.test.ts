import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { emptyFolder, snippets } from '../../../test/kit/folders.js';
import { behindRun, connectTo, fixture, launch, node, runToEnd, SHOP } from './kit/command.js';
import { playIncident } from './kit/incident.js';

const report = (journal, ...args) => runToEnd(['report', '--journal', journal, ...args], { env: { TZ: 'UTC' } });
const json = (journal, ...args) => JSON.parse(report(journal, '--json', ...args).stdout);

test('an incident is answered: which tools, what they said, which argument, who, since when, and the cost', async () => {
  const journal = await playIncident();
  const { tools, failures, findings } = json(journal);
  expect(tools).toMatchObject([
    { server: 'shop', name: 'summarise', calls: 21, failures: 0, usd: expect.closeTo(21 * 0.035) },
    { server: 'shop', name: 'invoice', calls: 12, failures: 6 },
    { server: 'shop', name: 'forecast', calls: 8, failures: 4 },
  ]);
  const deploy = { firstVersion: '1.5.0', lastGoodVersion: '1.4.0', firstSeen: expect.stringMatching(/^\d{4}-.*Z$/) };
  expect(failures).toMatchObject([
    { tool: 'invoice', count: 6, message: "Cannot read properties of undefined (reading 'address')", ...deploy },
    {
      tool: 'forecast',
      count: 4,
      validationPaths: ['location'],
      callers: [{ name: 'trip-planner', count: 4 }],
      ...deploy,
    },
  ]);
  expect(findings).toMatchObject([
    { event: 'mcp.loop.detected', tool: 'summarise', length: 20, wastedCostUsd: expect.closeTo(19 * 0.035) },
    {
      event: 'mcp.tool.schema_drift.detected',
      tool: 'forecast',
      breaking: true,
      paths: ['input.city', 'input.location'],
    },
  ]);

  const steady = (text) =>
    text
      .replace(/(\d{4}-\d\d-\d\d )?\d\d:\d\d(:\d\d)?|[\d.]+ m?s\b/g, '')
      .replace(/\s+/g, ' ')
      .trim();
  const printed = [report(journal).stdout, report(journal, failures[1].fingerprint.slice(0, 6).toUpperCase()).stdout];
  expect(snippets('docs/journal.md', 'text').slice(0, 2).map(steady)).toEqual(printed.map(steady));
  expect(printed[0].split('\n').length).toBeLessThan(40);
});

describe('a journal that version 1 wrote', () => {
  const NAME = 'mcp-journal-v1-1798891200000-0123abcd.jsonl';
  const stored = readFileSync(fixture('journal-format-1.jsonl'), 'utf8');
  const copy = (text = stored) => emptyFolder({ [NAME]: text }).path;

  // Users keep their journals. If this fails, the format needs a new version, and the reader has to go on reading this one.
  test('is understood', () => expect(json(copy())).toMatchSnapshot());

  test('reads the same with CRLF, in any order of lines, and beside damage and foreign files', () => {
    const lines = stored.trim().split('\n').reverse();
    const damage = [
      '{"v":1,"type":"requ',
      'null',
      '{"v":1,"type":"request","at":1,"server":"x","method":"m","ms":1,"tool":{}}',
    ];
    const folder = copy(`${[...damage, ...lines].join('\r\n')}\r\n{"v":1,"torn`);
    writeFileSync(join(folder, 'notes.jsonl'), stored);
    writeFileSync(join(folder, NAME.replace('v1', 'v2')), stored);
    const { stdout, stderr, status } = report(folder, '--json');
    const sorted = ({ findings, ...rest }) => ({ ...rest, findings: findings.map(({ message }) => message).sort() });
    expect([status, sorted(JSON.parse(stdout))]).toEqual([0, sorted(json(copy()))]);
    expect(stderr).toMatch(/A newer version wrote 1 file.*\n.*Skipped 3 damaged lines/);
  });

  test('is filtered by time and server, and a change is still compared with what came before', () => {
    expect(json(copy(), '--since', '2027-01-02 12:30', '--server', 'SHOP')).toMatchObject({
      tools: [
        { name: 'forecast', calls: 2 },
        { name: 'summarise', calls: 1 },
      ],
      findings: expect.arrayContaining([expect.objectContaining({ kind: 'drift', previousVersion: '1.4.0' })]),
    });
  });

  test.each([[['--tool', 'Forecast']], [[' forecast ']]])('%j shows one tool, with its changes', (args) => {
    const { tools, failures, findings } = json(copy(), ...args);
    expect([tools, failures, findings]).toMatchObject([
      [{ name: 'forecast' }],
      [{ tool: 'forecast' }],
      [{ kind: 'drift' }],
    ]);
  });

  test.each([
    [['--server', 'shp'], 'The journal has no server "shp". It has: shop.'],
    [['invoice'], 'The journal has no call of a tool "invoice". It has calls of: forecast, summarise.'],
    [
      ['--server', 'shop', '--tool', 'forecast', '--since', '2999-01-01'],
      'All that matches in the journal is older than --since.',
    ],
  ])('%j says what is to blame for an empty report', (args, line) =>
    expect(report(copy(), ...args).stdout).toBe(`${line}\n`),
  );

  const lines = stored.split('\n');
  const withMore = (...entries) => copy(stored + entries.map((it) => `${JSON.stringify(it)}\n`).join(''));
  const later = (line, minutes, more?) => ({
    ...JSON.parse(lines[line]),
    at: 1798899000000 + minutes * 60_000,
    ...more,
  });

  test('shows a change that is undone as a second one, but not one that goes back and forth', () => {
    const changes = (folder) => json(folder).findings.flatMap((it) => (it.kind === 'drift' ? it.currentHash[0] : []));
    expect(changes(withMore(later(1, 1)))).toEqual(['b', 'a']);
    expect(changes(withMore(later(1, 1), later(4, 2), later(1, 3), later(4, 4)))).toEqual(['b']);
  });

  test('names a tool that callers give up on, and passes over methods that were only tried', () => {
    const cancelled = [1, 2, 3].map((n) => later(2, n, { tool: 'export', outcome: 'cancelled' }));
    const folder = withMore(
      ...cancelled,
      ...['server/discover', 'prompts/list'].map((method) =>
        later(5, 4, { method, tool: undefined, statusCode: '-32601' }),
      ),
    );
    expect(report(folder).stdout).toContain('! Callers gave up on export in 3 of 3 calls');
    expect(json(folder).failures).toEqual(json(copy()).failures);
  });

  test('takes a word for a tool where it only looks like a fingerprint', () => {
    expect(json(withMore(later(2, 1, { tool: 'feed' })), 'feed').tools).toMatchObject([{ name: 'feed', calls: 1 }]);
  });

  test("shows a server's control characters as text", () => {
    const folder = copy(stored.replace(/forecast|Required|agent|1\.5\.0|location/g, '$&\\u001b[2J\\u202e'));
    const { fingerprint } = json(folder).failures[0];
    const text = report(folder).stdout + report(folder, fingerprint).stdout;
    expect(text).toContain('forecast\\u{1b}[2J\\u{202e}');
    expect(text).toMatch(/^[ -~\n]+$/);
  });

  test.each([
    [['--since', 'lately'], 2, '--since takes a time such as'],
    [['invoice', '--tool', 'forecast'], 2, '"invoice" is no fingerprint'],
    [['ffff'], 1, 'has no failure ffff'],
  ])('%j gets one line', (args, status, words) => {
    expect(report(copy(), ...args)).toMatchObject({
      status,
      stdout: '',
      stderr: expect.stringMatching(new RegExp(`^[^\\n]*${words}.*\\n$`)),
    });
  });
});

test('an empty journal says how to fill it, and a file in its place is named', () => {
  const folder = emptyFolder().path;
  expect(report(join(folder, 'none'))).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('mcp-instrument run -- COMMAND'),
  });
  expect(json(folder)).toEqual({ requests: 0, tools: [], failures: [], findings: [] });
  appendFileSync(join(folder, 'file'), '');
  expect(report(join(folder, 'file'))).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("can't be read (ENOTDIR)"),
  });
});

test('run keeps a journal in the state folder, where report finds it, unless it is told not to', async () => {
  const env = { XDG_STATE_HOME: emptyFolder().path };
  for (const [flags, more] of [
    [['--no-journal'], {}],
    [[], { OTEL_MCP_JOURNAL: 'False' }],
  ] as const) {
    await (await connectTo('legacy', behindRun(SHOP, ...flags), { ...env, ...more })).close();
  }
  expect(readdirSync(env.XDG_STATE_HOME)).toEqual([]);
  await (await connectTo('legacy', behindRun(SHOP), env)).close();
  expect(JSON.parse(runToEnd(['report', '--json'], { env }).stdout).requests).toBe(1);
});

test('a command that never started is not said to have a stderr', () => {
  const { path } = emptyFolder({ 'server.py': '' });
  for (const command of ['no-such-cmd', join(path, 'server.py')]) runToEnd(['run', '--journal', path, '--', command]);
  const { stdout } = report(path);
  expect(stdout).toMatch(/was not found\n.*\n.*Check its spelling/);
  expect(stdout).toMatch(/could not be run\n.*\n.*Make the file executable/);
  expect(stdout).not.toContain('stderr');
});

test('a crash between calls is reported, and an exit code after the client has left is none', async () => {
  const journal = emptyFolder().path;
  const run = (code) => ['run', '--journal', journal, '--', process.execPath, '-e', code];
  runToEnd(run('process.stdin.resume().on("end", () => process.exit(1))'));
  expect(json(journal).findings).toEqual([]);
  const [program, ...args] = behindRun([process.execPath, '-e', 'process.exit(3)'], '--journal', journal);
  await once(spawn(program, args), 'exit');
  expect(report(journal).stdout).toContain('! The server crashed with exit code 3');
});

test.each(['SIGINT', 'SIGHUP'] as const)('a server that is ended by %s has not crashed', async (signal) => {
  const journal = emptyFolder().path;
  const run = launch(['run', '--journal', journal, '--', ...SHOP]);
  run.send({ id: 1, method: 'ping' });
  await run.printed(/"id":1/);
  run.child.kill(signal);
  expect(await run.ended).toMatchObject({ signal });
  expect(json(journal)).toMatchObject({ requests: 1, findings: [] });
});

test('a server that dies before its first answer has crashed, although stdin has ended, and its call has a name', () => {
  const journal = emptyFolder().path;
  const input = '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"pay"}}\n';
  runToEnd(['run', '--journal', journal, '--', ...node('process.stdin.resume().on("end", () => process.exit(1))')], {
    input,
  });
  expect(json(journal)).toMatchObject({ failures: [{ tool: 'pay' }], findings: [{ kind: 'crash' }] });
});

test("servers with a framework's default name go by their service, whose tools are compared between runs", () => {
  const journal = emptyFolder().path;
  const input = ['initialize', 'tools/list'].map((method, id) => `${JSON.stringify({ jsonrpc: '2.0', id, method })}\n`);
  for (const [service, name, tool] of [
    ['notes', 'FastMCP-1a2b', 'add'],
    ['weather', 'FastMCP', 'forecast'],
    ['notes', 'FastMCP-9f00', 'append'],
  ]) {
    const result = { serverInfo: { name }, tools: [{ name: tool, inputSchema: { type: 'object' } }] };
    const replies = [0, 1].map((id) => JSON.stringify({ jsonrpc: '2.0', id, result })).join('\n');
    const server = node(`process.stdin.resume().on('end', () => console.log(${JSON.stringify(replies)}))`);
    runToEnd(['run', '--journal', journal, '--', ...server], {
      input: input.join(''),
      env: { OTEL_MCP_SERVICE_NAME: service },
    });
  }
  expect(json(journal).findings.map(({ server, tool, type }) => [server, tool, type])).toEqual([
    ['notes', 'add', 'tool_removed'],
    ['notes', 'append', 'tool_added'],
  ]);
});

test('a journal that cannot be written is a warning, also if the first write is at exit', () => {
  const file = join(emptyFolder({ taken: '' }).path, 'taken');
  const { stderr } = runToEnd(['run', '--journal', file, '--', ...node('process.stdin.resume()')], {
    input: '{"jsonrpc":"2.0","id":1,"method":"ping"}\n',
  });
  expect(stderr.match(/The journal can't be written/g)).toHaveLength(1);
});
