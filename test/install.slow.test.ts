import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { emptyFolder, read, ROOT, snippets, userEnv } from './kit/folders.js';
import { describeWith, NODE22 } from './kit/programs.js';
import { asCommonJs, chargeThreeTimes, FOR_V1, FOR_V2 } from './kit/readme-server.js';

jest.setTimeout(600_000);

const { version, packageManager } = JSON.parse(read('package.json'));
const tarball = (name) => join(ROOT, `artifacts/x-${name}-${version}.tgz`);
const INSTALL = { npm: ['npm', 'install'], pnpm: ['npx', '--yes', packageManager, 'add'] };
const SDK = { v1: ['@modelcontextprotocol/sdk@1.32.3', 'zod@4.6.7'], v2: ['@modelcontextprotocol/server@2.6.0'] };
const EXAMPLE = { v1: FOR_V1, v2: FOR_V2 };
const LOOP = /LOOP +charge failed the same way 3 times/;

async function projectWith(manager, packages, env?, files = {}) {
  // Asking any registry for our scope fails at once.
  const folder = emptyFolder({ 'package.json': '{}', '.npmrc': '@x:registry=file:///nowhere\n', ...files }, env);
  const [program, ...args] = INSTALL[manager];
  await folder.run(program, ...args, '--prefer-offline', ...packages);
  return folder;
}

async function expectExampleToRun(folder, sdk, node = process.execPath) {
  folder.write(`${sdk}.mjs`, EXAMPLE[sdk]);
  folder.write(`${sdk}.cjs`, asCommonJs(EXAMPLE[sdk]));
  for (const file of [`${sdk}.mjs`, `${sdk}.cjs`])
    expect(await chargeThreeTimes(folder.path, [node, file])).toMatch(LOOP);
}

/** The installed bin observes a server that knows nothing of us, and can price its calls. */
async function expectCommandToRun(folder) {
  const usage = { model: 'gpt-4o', usage: { input_tokens: 1e6, output_tokens: 0 } };
  const reply = JSON.stringify({ jsonrpc: '2.0', id: 1, result: { content: [], _meta: usage } });
  const request = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'ask' } });
  const env = { PATH: userEnv.PATH, HOME: folder.path, OTEL_MCP_ENABLED: 'true', OTEL_MCP_PROTOCOL: 'console' };
  const args = ['run', '--', 'sh', '-c', 'read line; echo "$0"', reply];
  const options = { cwd: folder.path, env, input: `${request}\n`, encoding: 'utf8' } as const;
  expect(spawnSync(join(folder.path, 'node_modules/.bin/mcp-instrument'), args, options)).toMatchObject({
    status: 0,
    stdout: `${reply}\n`,
    stderr: expect.stringMatching(/ok +tools\/call ask .*\$\d/),
  });
}

async function expectToLoad(folder, name, call) {
  const load = `const [esm, cjs] = [await import('@x/${name}'), (await import('node:module')).createRequire(import.meta.url)('@x/${name}')];`;
  folder.write('load.mjs', `${load} console.log(JSON.stringify([esm.${call}, cjs.${call}]));`);
  const [esm, cjs] = JSON.parse(await folder.run(process.execPath, 'load.mjs'));
  expect(cjs).toEqual(esm);
  return esm;
}
const FINGERPRINT = "computeFingerprint('User 4 not found').inputs.normalizedMessage";

describe.each(Object.keys(INSTALL))('under %s', (manager) => {
  test.each([
    ['fingerprint', FINGERPRINT, 'User <*> not found'],
    ['registry', "createRegistry().use('k', () => 7)", 7],
    ['trackers', "priceUsage({ model: 'gpt-4o', inputTokens: 1e6, outputTokens: 0 }, Date.now()).status", 'known'],
    ['otel-attributes', 'ATTRIBUTE_KEYS.ERROR_TYPE', 'error.type'],
  ])('the %s tarball works alone, from ESM and CJS', async (name, call, expected) => {
    const folder = await projectWith(manager, [tarball(name)]);
    expect(await expectToLoad(folder, name, call)).toBe(expected);
    const installed = readdirSync(join(folder.path, 'node_modules')).filter((entry) => !entry.startsWith('.'));
    if (name === 'fingerprint') expect(installed).toEqual(['@x']);
  });

  test("the command's tarball works alone", async () => {
    await expectCommandToRun(await projectWith(manager, [tarball('cli')]));
  });

  test.each([[['v1']], [['v2']], [['v1', 'v2']]])(
    "the umbrella with %j runs and type-checks the README's first example",
    async (sdks) => {
      const folder = await projectWith(manager, [
        tarball('mcp-instrument'),
        '@types/node@20',
        ...sdks.flatMap((sdk) => SDK[sdk]),
      ]);
      const typed =
        'const loops: number = server.getThrashSummary().activeLoops;\n// @ts-expect-error\ninstrumentMcpServer(server, { errorRecording: loops });';
      for (const sdk of sdks) {
        await expectExampleToRun(folder, sdk);
        folder.write(`${sdk}.mts`, EXAMPLE[sdk] + typed);
        folder.write(`${sdk}.cts`, EXAMPLE[sdk].replace(/^await /gm, 'void ') + typed);
      }
      const files = sdks.flatMap((sdk) => [`${sdk}.mts`, `${sdk}.cts`]);
      const flags = ['--strict', '--noEmit', '--module', 'node16', '--target', 'es2022', '--types', 'node'];
      const tsc = (...args) => folder.run(join(ROOT, 'node_modules/.bin/tsc'), ...flags, ...args);
      await tsc('--skipLibCheck', ...files);
      // Our own declarations must hold without that flag, too.
      folder.write('own.mts', "export * from '@x/mcp-instrument'; export * from '@x/mcp-instrument/telemetry';");
      await tsc('own.mts');
    },
  );
});

describeWith('git', 'from a git URL', () => {
  const url = `git+file://${ROOT}`;
  const inClone = existsSync(join(ROOT, '.git')) ? test : test.skip;

  inClone('npm installs the umbrella and the command', async () => {
    const folder = await projectWith('npm', [`@x/mcp-instrument@${url}`, ...SDK.v2]);
    await expectExampleToRun(folder, 'v2');
    expect(existsSync(join(folder.path, 'node_modules/@x/mcp-instrument/dist/register.mjs'))).toBe(true);
    await expectCommandToRun(folder);
  });

  inClone('pnpm installs the fingerprint alone, as the docs say', async () => {
    const commit = (await emptyFolder().run('git', '-C', ROOT, 'rev-parse', 'HEAD')).trim();
    const fill = (text) => text.replaceAll('git+<url>', url).replaceAll('<commit>', commit);
    const spec = fill(/pnpm add "(.*)"/.exec(read('docs/installing.md'))[1]);
    const folder = await projectWith(
      'pnpm',
      [spec],
      {},
      { 'pnpm-workspace.yaml': fill(snippets('docs/installing.md', 'yaml')[0]) },
    );
    expect(await expectToLoad(folder, 'fingerprint', FINGERPRINT)).toBe('User <*> not found');
  });
});

/** What reaches a host's own providers. `logsApi` is the package through which it registers its logger. */
async function hostSees(folder, logsApi, node = process.execPath) {
  folder.write('host.cjs', read('test/fixtures/own-sdk-host.cjs'));
  return JSON.parse(await folder.run(node, 'host.cjs', logsApi));
}
const SEEN = { span: 'tools/call charge', active: true, counted: true, events: 2, reasons: [] };
const otel = (range, ...names) => names.map((name) => `@opentelemetry/${name}@${range}`);
const SDK_2 = [
  ...otel('2.12.2', 'sdk-trace', 'sdk-metrics', 'context-async-hooks'),
  ...otel('0.223.3', 'sdk-logs', 'api-logs'),
];

test('a host on SDK 2 with API 1.9 gets every signal, also where we resolve API 1.10', async () => {
  const folder = await projectWith('npm', [
    tarball('mcp-instrument'),
    ...SDK.v2,
    ...SDK_2,
    ...otel('1.9.1', 'api'),
    'newer-api@npm:@opentelemetry/api@1.10.0',
  ]);
  expect(await hostSees(folder, '@opentelemetry/api-logs')).toEqual(SEEN);
  const nested = join(folder.path, 'node_modules/@x/mcp-instrument/node_modules/@opentelemetry/api');
  cpSync(join(folder.path, 'node_modules/newer-api'), nested, { recursive: true });
  expect(await hostSees(folder, '@opentelemetry/api-logs')).toEqual(SEEN);
});

describeWith(NODE22, 'on Node 22', () => {
  test('a host on SDK 3 with API 1.10 gets every signal', async () => {
    const packages = [
      tarball('mcp-instrument'),
      ...SDK.v2,
      ...otel('1.10.0', 'api'),
      ...otel('3.1.2', 'sdk-trace', 'sdk-metrics', 'sdk-logs', 'context-async-hooks'),
    ];
    const folder = await projectWith('npm', packages, { PATH: `${dirname(NODE22)}:${userEnv.PATH}` });
    expect(await hostSees(folder, '@opentelemetry/api', NODE22)).toEqual(SEEN);
    await expectExampleToRun(folder, 'v2', NODE22);
  });
});
