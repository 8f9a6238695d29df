import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { emptyFolder, ROOT } from '../../../../../test/kit/folders.js';

export const PACKAGE = join(__dirname, '../../..');
export const REGISTER = ['--import', '@x/mcp-instrument/register'];
export const FIXTURE = './test/export/fixtures/server.mjs';
/** The entry file of one of the MCP project's own servers. */
export const official = (name: string) => join(PACKAGE, `node_modules/@modelcontextprotocol/${name}/dist/index.js`);
/** The Node that runs the servers. CI sets it to the newest one for a second run. */
export const NODE = process.env.HOST_NODE ?? process.execPath;

type Env = Record<string, string | undefined>;

const children: { kill(signal: 'SIGKILL'): unknown }[] = [];
afterEach(() => children.splice(0).forEach((child) => child.kill('SIGKILL')));

/** Node's arguments for an inline ES module, in which `serve` and `createServer` give the fixture server. */
export function script(code: string, fixture = FIXTURE): string[] {
  return ['--input-type=module', '-e', `import { serve, createServer } from ${JSON.stringify(fixture)};\n${code}`];
}

let bundle: string;

/** Like `script`, with the server and its SDK in one file. That starts sooner, but `register` cannot hook it. */
export function bundledScript(code: string): string[] {
  if (!bundle) {
    bundle = join(emptyFolder().path, 'server.mjs');
    const flags = ['--bundle', '--platform=node', '--format=esm', '--minify-whitespace', `--outfile=${bundle}`];
    execFileSync(join(ROOT, 'node_modules/.bin/esbuild'), [FIXTURE, ...flags], { cwd: PACKAGE, stdio: 'pipe' });
  }
  return script(code, pathToFileURL(bundle).href);
}

/** Starts node with only the given variables, and speaks JSON-RPC to it over stdio. */
export function launch(args: string[], env: Env = {}, node = NODE) {
  const child = spawn(node, args, { cwd: PACKAGE, env: { PATH: process.env.PATH, ...env } });
  children.push(child);
  const output = { stdout: [] as string[], stderr: '' };
  const waiting = new Map<number, (reply: any) => void>();
  child.stdin.on('error', () => {});
  child.stderr.on('data', (chunk) => (output.stderr += chunk));
  createInterface(child.stdout).on('line', (line) => {
    output.stdout.push(line);
    const message = line.startsWith('{') && JSON.parse(line);
    if (message && !message.method) waiting.get(message.id)?.(message);
  });
  const exited = once(child, 'close').then(([code, signal]) => ({ code, signal, ...output }));
  const send = (message: object) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);

  function request(method: string, params: object = {}): Promise<any> {
    const id = waiting.size + 1;
    send({ id, method, params });
    return new Promise((resolve, reject) => {
      waiting.set(id, resolve);
      exited.then(({ stderr }) => reject(new Error(`The server exited before it answered ${method}.\n${stderr}`)));
    });
  }

  return {
    child,
    output,
    exited,
    request,
    send,
    call: (name: string, input: object = {}) => request('tools/call', { name, arguments: input }),
    async initialize() {
      const clientInfo = { name: 'test', version: '1' };
      await request('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
      send({ method: 'notifications/initialized' });
    },
    stop(how: 'stdin' | NodeJS.Signals = 'stdin') {
      if (how === 'stdin') child.stdin.end();
      else child.kill(how);
      return exited;
    },
  };
}

/** Starts a server and initialises it. */
export async function connect(args: string[], env: Env = {}) {
  const host = launch(args, env);
  await host.initialize();
  return host;
}

const EXPORTING = `
  import { instrumentMcpServer } from '@x/mcp-instrument';
  import { startTelemetry } from '@x/mcp-instrument/telemetry';
  await startTelemetry();
  await serve(instrumentMcpServer(createServer()));`;

/** One whole life: a call of `echo`, then the end of stdin. By default, of the fixture server with export started. */
export async function callOnce(env: Env, args = bundledScript(EXPORTING)) {
  const host = await connect(args, env);
  const reply = await host.call('echo', { message: 'hello' });
  expect(reply.result.isError).toBeUndefined();
  return host.stop();
}

/** Waits for a condition, for as long as the test may run. */
export async function eventually(holds: () => unknown) {
  for (let tries = 0; !(await holds()); tries++) {
    if (tries > 1500) throw new Error('The condition never held.');
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}
