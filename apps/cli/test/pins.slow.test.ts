// `pin` and `check` with servers that fail, hang or will not end.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '../../../test/kit/until.js';
import { isRunning } from './kit/command.js';
import { startTarget } from './kit/proxy.js';
import { lister, lockOf, project, tool } from './kit/pins.js';

describe('where it cannot look, the exit code is 2 and the lock file stays', () => {
  const content = lockOf([tool('a')]);
  const { pin, check, text } = project(content);
  afterEach(() => expect(text()).toBe(content));
  const stopped = (cause) => ({ code: 2, stdout: '', stderr: expect.stringContaining(cause) });

  test.each([
    ['command or --target is missing', []],
    ['not both', ['--target', '127.0.0.1:1', '--', 'cat']],
    ['--timeout must be', ['--timeout', '0', '--', 'cat']],
    ['--header must be', ['--target', '127.0.0.1:1', '--header', 'secret']],
    ['"no-such-server" was not found', ['--', 'no-such-server']],
    ['code 3 before it answered initialize.\nIts stderr ends with:\n  No key', lister({ exitCode: 3, logs: 'No key' })],
    ['the same page twice', lister({ endless: 'same' })],
    ['more than 2000 pages', lister({ endless: 'new' })],
    ['more than 16 MB', lister({ endless: 'big' })],
    ['no list of tools', lister({ pages: [{}] })],
  ])('%j', async (cause, args) => {
    expect(await pin(...args)).toEqual(stopped(cause));
  });

  test.each([
    ['HTTP 500', (response) => response.writeHead(500).end()],
    ['not MCP', (response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<p>')],
    ['without an answer', (response) => response.writeHead(200, { 'content-type': 'text/event-stream' }).end()],
    ['cannot be reached', (response) => response.destroy()],
    ['did not answer initialize within 0.5 s', () => {}],
  ])('%j', async (cause, answer) => {
    const { url } = await startTarget((_request, response) => answer(response));
    const timeout = cause.includes('within') ? ['--timeout', '0.5'] : [];
    expect(await check('--target', String(url), ...timeout)).toEqual(stopped(cause));
  });
});

describe('no process is left behind', () => {
  const pidsIn = (file) => (existsSync(file) ? readFileSync(file, 'utf8').trim().split(' ').map(Number) : []);

  test('by a server that ignores the end of its input and SIGTERM', async () => {
    const { pin, folder } = project();
    const pidFile = join(folder, 'pids');
    expect(await pin(...lister({ pidFile }))).toMatchObject({ code: 0 });
    expect(pidsIn(pidFile)).toHaveLength(4);
    await until(() => !pidsIn(pidFile).some(isRunning));
  });

  test('when the command is interrupted while a server hangs', async () => {
    const { start, folder, lock } = project();
    const pidFile = join(folder, 'pids');
    const { child, ended } = start('pin', lister({ pidFile, hangsOn: 'tools/list' }));
    await until(() => pidsIn(pidFile).length === 2);
    child.kill('SIGINT');
    expect(await ended).toEqual({ code: null, signal: 'SIGINT' });
    await until(() => !pidsIn(pidFile).some(isRunning));
    expect(existsSync(lock)).toBe(false);
  });
});
