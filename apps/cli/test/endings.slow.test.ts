// Each way in which `run` can end.
import { until } from '../../../test/kit/until.js';
import { fixture, isRunning, launch, node, runToEnd } from './kit/command.js';
import { collect, OUTCOME, TRANSPORT_FAILURE } from './kit/exported.js';

const stubborn = (...words: string[]) => [process.execPath, fixture('stubborn.mjs'), ...words];
/** The second command keeps the shell from replacing itself with the server. */
const inShell = (command: string[]) => ['sh', '-c', '"$@"; exit', 'sh', ...command];

/** Starts a server behind `run`, with one call open. `gone` waits until none of its processes is left. */
async function start(command: string[], collector?) {
  const otel = await collect(collector);
  const run = launch(['run', '--', ...command], otel.env);
  const pids = JSON.parse((await run.printed(/"pids":(\[.*?\])/))[0]);
  run.send({ id: 1, method: 'ping' });
  await run.printed(/received/);
  return { ...run, otel, pids, gone: () => until(() => !pids.some(isRunning)) };
}

test('when stdin closes, the server may finish, and what it leaves unanswered is cancelled', async () => {
  const otel = await collect();
  const reply = '{"jsonrpc":"2.0","id":1,"result":{}}';
  const late = node(`process.stdin.resume().on('end', () => setTimeout(() => process.stdout.write('${reply}'), 200))`);
  const run = launch(['run', '--', ...late], otel.env);
  for (const id of [1, 2]) run.send({ id, method: 'ping' });
  run.child.stdin.end();
  expect(await run.ended).toEqual({ code: 0, signal: null });
  expect(run.output).toEqual({ stdout: reply, stderr: '' });
  expect(otel.spans('ping').map((span) => span[OUTCOME])).toEqual(['success', 'cancelled']);
  expect(otel.events('mcp.server.stopped')).toHaveLength(1);
});

test.each(['SIGTERM', 'SIGINT', 'SIGHUP', 'SIGUSR2'] as const)(
  'a server that dies of %s takes us with it',
  async (signal) => {
    const run = await start(stubborn());
    run.child.kill(signal);
    expect(await run.ended).toEqual({ code: null, signal });
    expect(run.otel.spans('ping')).toMatchObject([TRANSPORT_FAILURE]);
    await run.gone();
  },
);

test('a signal that the server handles reaches it once, and ends nothing', async () => {
  const signals = ['SIGINT', 'SIGHUP', 'SIGQUIT', 'SIGUSR1', 'SIGUSR2'] as const;
  const run = await start(stubborn(...signals));
  for (const signal of signals) {
    run.child.kill(signal);
    await run.printed(new RegExp(signal));
  }
  expect(run.output.stdout.match(/SIG\w+/g)).toEqual(signals);
  expect(run.child.exitCode ?? run.child.signalCode).toBeNull();
});

test.each([
  ['alone', (command) => command, { code: 7, signal: null }],
  ['behind sh -c', inShell, { code: null, signal: 'SIGTERM' }],
])('a server %s gets SIGTERM once, and time to shut down', async (_, wrap, ending) => {
  const run = await start(wrap(stubborn('SIGTERM', 'graceful')));
  run.child.kill('SIGTERM');
  expect(await run.ended).toEqual(ending);
  expect(run.output.stdout.match(/SIGTERM|done/g)).toEqual(['SIGTERM', 'done']);
  await run.gone();
});

test('a server that ignores SIGTERM is killed with its helper, also while the collector never answers', async () => {
  const run = await start(stubborn('SIGTERM', 'helper'), { answer: 'never' });
  run.child.stdin.end();
  run.child.kill('SIGTERM');
  expect(await run.ended).toEqual({ code: null, signal: 'SIGKILL' });
  expect(run.output.stderr).toContain('OTEL_MCP_EXPORT_FAILED');
  await run.gone();
});

test("a crash is reported, and the server's helper does not outlive it", async () => {
  const run = await start(stubborn('helper'));
  process.kill(run.pids[0], 'SIGKILL');
  expect(await run.ended).toEqual({ code: null, signal: 'SIGKILL' });
  expect(run.otel.events('mcp.server.failed')).toEqual([{ 'process.exit.code': 137 }]);
  expect(run.otel.spans('ping')).toMatchObject([TRANSPORT_FAILURE]);
  await run.gone();
});

test('no process is left when we are killed ourselves', async () => {
  const run = await start(inShell(stubborn('helper')));
  expect(run.pids.map(isRunning)).toEqual([true, true]);
  run.child.kill('SIGKILL');
  await run.gone();
});

test('a server whose client has stopped listening sees its pipe break', async () => {
  const run = launch([
    'run',
    '--',
    ...node("process.stdout.on('error', () => process.exit(9)); setInterval(console.log, 5)"),
  ]);
  await run.printed(/\n/);
  run.child.stdout.destroy();
  expect(await run.ended).toEqual({ code: 9, signal: null });
});

test('a client that reads late still gets all that the server wrote before it exited', async () => {
  const run = launch(['run', '--', 'sh', '-c', 'head -c 300000 /dev/zero; echo gone >&2; exit 4']);
  run.child.stdout.pause();
  await new Promise((resolve) => setTimeout(resolve, 1000));
  run.child.stdout.resume();
  expect(await run.ended).toEqual({ code: 4, signal: null });
  expect(run.output.stdout).toHaveLength(300_000);
});

test('a signal that Node ignores still becomes ours', () => {
  expect(runToEnd(['run', '--', 'sh', '-c', 'kill -s PIPE $$']).signal).toBe('SIGPIPE');
});

test.each(['http/protobuf', 'console'])(
  "with %s export, a burst on the server's stderr waits for a slow reader",
  async (protocol) => {
    const { env } = await collect();
    const run = launch(['run', '--', 'sh', '-c', 'read line; head -c 2000000 /dev/zero >&2'], {
      ...env,
      OTEL_MCP_PROTOCOL: protocol,
    });
    run.child.stderr.pause();
    run.child.stdin.write('\n');
    await new Promise((resolve) => setTimeout(resolve, 700));
    run.child.stderr.resume();
    expect(await run.ended).toEqual({ code: 0, signal: null });
    expect(run.output.stderr).toHaveLength(2_000_000);
  },
);
