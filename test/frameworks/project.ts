// A user's project: the frameworks, our tarballs, and each code block of the page as a file.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { delimiter, dirname, join } from 'node:path';
import ts from 'typescript';
import { emptyFolder, read, ROOT, snippets, userEnv } from '../kit/folders.js';
import { NODE22 } from '../kit/programs.js';

export const PAGE = 'docs/frameworks.md';

const NO_CALLS_HOME = {
  DO_NOT_TRACK: '1',
  NEXT_TELEMETRY_DISABLED: '1',
  MCP_USE_ANONYMIZED_TELEMETRY: 'false',
  OPENAI_AGENTS_DISABLE_TRACING: '1',
  LANGSMITH_TRACING: 'false',
  LANGCHAIN_TRACING_V2: 'false',
};

const running = new Set<() => Promise<unknown>>();
afterEach(() => Promise.all([...running].map((stop) => stop())));

async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as any;
  await once(server.close(), 'close');
  return port;
}

function accepts(port: number) {
  const socket = connect(port, '127.0.0.1');
  return once(socket, 'connect')
    .then(Boolean, () => false)
    .finally(() => socket.destroy());
}

export async function installProject() {
  const folder = emptyFolder({}, { PATH: [dirname(NODE22), userEnv.PATH].join(delimiter) });
  for (const name of ['package.json', 'package-lock.json', 'agents'])
    cpSync(join(__dirname, name), join(folder.path, name), { recursive: true });
  const { version } = JSON.parse(read('package.json'));
  const tarballs = ['mcp-instrument', 'cli'].map((name) => join(ROOT, `artifacts/x-${name}-${version}.tgz`));
  await folder.run('npm', 'install', '--prefer-offline', '--ignore-scripts', '--no-audit', ...tarballs);

  // A block's first line names its file.
  const nameOf = (code) => /^\/\/ (\S+)\.[jt]s\n/.exec(code)[1] + '.js';
  const compilerOptions = {
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.ES2022,
    experimentalDecorators: true,
  };
  for (const code of snippets(PAGE, 'js')) folder.write(nameOf(code), code);
  for (const code of snippets(PAGE, 'ts')) folder.write(nameOf(code), ts.transpile(code, compilerOptions));

  const PATH = [join(folder.path, 'node_modules/.bin'), dirname(NODE22), userEnv.PATH].join(delimiter);

  function start(command: string, variables = {}) {
    const env = {
      ...userEnv,
      NODE_ENV: 'production',
      PATH,
      OTEL_MCP_JOURNAL: join(folder.path, 'journal'),
      ...NO_CALLS_HOME,
      ...variables,
    };
    const child = spawn('sh', ['-c', `exec ${command}`], { cwd: folder.path, env, stdio: ['ignore', 'pipe', 'pipe'] });
    let output = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
    const closed = once(child, 'close').then(() => running.delete(stop));
    /** Ends it, which flushes its export, and gives all that it printed. */
    const stop = () => (child.kill('SIGTERM'), closed.then(() => output));
    running.add(stop);
    return { child, closed, stop };
  }

  return {
    write: folder.write,

    /** Runs a command to its end, and gives all that it printed. */
    async run(command: string, variables?) {
      const { child, closed, stop } = start(command, variables);
      await closed;
      if (child.exitCode !== 0) throw new Error(`${command}\n${await stop()}`);
      return stop();
    },

    /** Starts a command that listens on `PORT`. */
    async serve(command: string, variables?) {
      const PORT = await freePort();
      const { child, stop } = start(command, { ...variables, PORT });
      while (!(await accepts(PORT))) {
        if (!running.has(stop) || child.exitCode !== null) throw new Error(`${command}\n${await stop()}`);
        await new Promise((resolve) => setTimeout(resolve, 50));
      }
      return { url: `http://127.0.0.1:${PORT}/mcp`, stop };
    },
  };
}
