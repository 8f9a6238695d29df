import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { instrumentMcpServer } from '@x/mcp-instrument';
import { ATTRIBUTE_KEYS, COUNTERS, EVENT_NAMES, HISTOGRAMS } from '@x/otel-attributes';
import { emptyFolder, read, ROOT, snippets } from './kit/folders.js';
import { PAGES, UMBRELLA } from './kit/pages.js';
import { chargeThreeTimes, FOR_V2 } from './kit/readme-server.js';

// These need a collector or show their output apart, and are run beside their own code's tests.
const TESTED_ELSEWHERE = ['docs/export.md', 'docs/frameworks.md', 'docs/hosting.md', 'packages/fingerprint/README.md'];

const examples = PAGES.filter((page) => !TESTED_ELSEWHERE.includes(page)).flatMap((page) =>
  snippets(page, 'js').map((code) => [page, code]),
);

test.each(examples)('example %#, in %s, runs and prints what its comments say', (_, code) => {
  const options = { cwd: UMBRELLA, env: {}, input: '', encoding: 'utf8' } as const;
  const stdout = [...code.matchAll(/^console\.log.*; \/\/ (.*\n)/gm)].map(([, line]) => line).join('');
  expect(spawnSync(process.execPath, ['--input-type=module', '-e', code], options)).toMatchObject({
    status: 0,
    stdout,
    stderr: '',
  });
});

test("the README shows its first example's real output", async () => {
  const steady = (text) =>
    text
      .replace(/\d\d:\d\d:\d\d|[\d.]+ m?s\b/g, '')
      .replace(/ +/g, ' ')
      .trim();
  const stderr = await chargeThreeTimes(UMBRELLA, [process.execPath, '--input-type=module', '-e', FOR_V2]);
  expect(steady(stderr)).toContain(steady(snippets('README.md', 'text')[0]));
});

// The install, which is its first line, is in install.slow.test.ts. Here the workspace's own programs stand in for `npx`.
test("the README's first commands put a real server's failure into the journal", async () => {
  const { run } = emptyFolder(
    {},
    {
      OTEL_MCP_JOURNAL: 'journal',
      NODE: process.execPath,
      COMMAND: join(ROOT, 'apps/cli/dist/main.mjs'),
      SERVER: join(UMBRELLA, 'node_modules/@modelcontextprotocol/server-filesystem/dist/index.js'),
    },
  );
  const script = snippets('README.md', 'sh')[0]
    .replace(/^npm init .*/, '')
    .replace('mcp-instrument view', 'mcp-instrument report')
    .replaceAll('npx --no -- mcp-instrument', '"$NODE" "$COMMAND"')
    .replace('npx -y @modelcontextprotocol/server-filesystem', '"$NODE" "$SERVER"');
  expect(script).not.toMatch(/\bnp[mx]\b/);
  expect(await run('sh', '-ec', script)).toMatch(/read_file failed in 1 of 1 call \[[\da-f]{16}\][^]*ENOENT/);
}, 60_000);

test("the manual's index lists every page", () => {
  const listed = [...read('docs/README.md').matchAll(/\]\((\w+\.md)\)/g)].map(([, name]) => `docs/${name}`);
  expect([...listed, 'docs/README.md'].sort()).toEqual(PAGES.filter((page) => page.startsWith('docs/')).sort());
});

test('every link leads to a file and a heading', () => {
  const anchors = (page) =>
    read(page)
      .match(/(?<=^#+ ).*/gm)
      .map((title) =>
        title
          .toLowerCase()
          .replace(/[^\w -]/g, '')
          .replaceAll(' ', '-'),
      );
  const broken = PAGES.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!http)([^)#]*)#?([^)]*)\)/g)].filter(([, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return !existsSync(join(ROOT, target)) || (anchor && !anchors(target).includes(anchor));
    }),
  );
  expect(broken.map(([link]) => link)).toEqual([]);
});

/** The cells of each row of the table under a heading. */
const rows = (page, heading) =>
  read(page)
    .split(`\n## ${heading}\n`)[1]
    .split('\n## ')[0]
    .split('\n')
    .filter((line) => line.startsWith('| `'))
    .map((line) => line.split('|').slice(1));
const quoted = (text) => [...text.matchAll(/`([^`]+)`/g)].map(([, name]) => name);
const names = (page, heading) =>
  rows(page, heading)
    .flatMap(([cell]) => quoted(cell))
    .sort();
const REFERENCE = 'docs/reference.md';

test('the reference has exactly the attributes and events of the code', () => {
  expect(names(REFERENCE, 'Attributes')).toEqual(Object.values(ATTRIBUTE_KEYS).sort());
  expect(names(REFERENCE, 'Events')).toEqual(Object.values(EVENT_NAMES).sort());
});

test('the reference has exactly the metrics of the code, with their labels', () => {
  const connection = /"Connection" stands for ([^]*?) as far as/.exec(read(REFERENCE))[1];
  const documented = rows(REFERENCE, 'Metrics').flatMap(([metrics, labels]) =>
    quoted(metrics).map((name) => [name, quoted(labels.replace('connection', connection))]),
  );
  expect(documented).toEqual(
    Object.entries({ ...HISTOGRAMS, ...COUNTERS }).map(([name, { labels }]) => [name, labels]),
  );
});

test('the reference has exactly the warnings of the main entry', () => {
  const files = readdirSync(join(UMBRELLA, 'src'), { recursive: true, encoding: 'utf8' }).filter((file) =>
    /^(?!telemetry|platform.sender|platform.web.(sender|runtime)).*\.ts$/.test(file),
  );
  const codes = files.flatMap(
    (file) => read(`packages/mcp-instrument/src/${file}`).match(/(?<=warnOnce\(\s*')\w+/g) ?? [],
  );
  expect(names(REFERENCE, 'Warnings')).toEqual([...new Set(codes)].sort());
});

test.each([
  ['docs/instrumenting.md', 'Options', { unknown: 1 }, []],
  ['docs/trackers.md', 'Retry loops', { thrashDetection: { unknown: 1 } }, ['enabled']],
  ['docs/cost.md', 'Options', { costTracking: { unknown: 1 } }, ['enabled']],
])('%s lists under "%s" exactly the options that are accepted', (page, heading, options: any, implied) => {
  const server = { connect() {}, getClientCapabilities() {} };
  const documented = [
    ...rows(page, heading)
      .flatMap(([cell]) => quoted(cell))
      .filter((name) => !(name in options)),
  ];
  expect(() => instrumentMcpServer(server, options)).toThrow(`Use one of: ${[...implied, ...documented].join(', ')}.`);
});
