// Notices a process that serves MCP although no server was hooked. Speaking MCP is the only sure sign: most processes
// that inherit `register` are launchers or have nothing to do with MCP.
import type { ChildProcess } from 'node:child_process';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import type { ClientRequest, IncomingMessage, ServerResponse } from 'node:http';
import { warnOnce } from '../diagnostics.js';
import { processState } from '../process-state.js';
import { watchStdout } from './stdout.js';

const MCP_HEADERS = ['mcp-protocol-version', 'mcp-session-id'];
/** The first reply of a session has one of these in its result, in either protocol era. */
const MCP_RESULT_KEYS = ['serverInfo', 'supportedVersions', 'resultType'];

function isMcpReply(line: string): boolean {
  try {
    const { jsonrpc, result } = JSON.parse(line) as { jsonrpc?: unknown; result: object };
    return jsonrpc === '2.0' && MCP_RESULT_KEYS.some((key) => key in result);
  } catch {
    return false;
  }
}

function warn(): void {
  warnOnce(
    'OTEL_MCP_NOT_HOOKED',
    'This process serves MCP, but @x/mcp-instrument/register found no server to instrument, so nothing is recorded. ' +
      'The MCP SDK is probably bundled into the program; else the server runs in a worker thread, outside Node or with no SDK. ' +
      "Call instrumentMcpServer in the server's code, or start it with `mcp-instrument run -- COMMAND` (stdio) " +
      'or put `mcp-instrument proxy` in front of it (HTTP).',
  );
}

/** Warns at the first MCP reply that this process gives unobserved. Returns how to stop looking. */
export function watchForUnhookedServer(): () => void {
  // A launcher or proxy only passes on the replies of a server behind it, which may well be hooked.
  const children = new Set<ChildProcess>();
  let forwardsHttp = false;

  const channels = {
    child_process({ process: child }: { process: ChildProcess }) {
      children.add(child.once('close', () => children.delete(child)));
    },
    'http.client.request.start'({ request }: { request: ClientRequest }) {
      forwardsHttp ||= MCP_HEADERS.some((name) => request.hasHeader(name));
    },
    'undici:request:create'({ request }: { request: { headers: unknown } }) {
      forwardsHttp ||= MCP_HEADERS.some((name) => String(request.headers).toLowerCase().includes(name));
    },
    'http.server.response.finish'({ request, response }: { request: IncomingMessage; response: ServerResponse }) {
      const served = request.method === 'POST' && response.statusCode === 200;
      if (served && MCP_HEADERS.some((name) => name in request.headers)) conclude(forwardsHttp);
    },
  };
  const listeners = Object.entries(channels) as [string, (message: unknown) => void][];
  for (const [name, listener] of listeners) subscribe(name, listener);

  const unwatchStdout = watchStdout((line) => {
    // A program that prints a reply without having read a request is no server.
    if (!isMcpReply(line) || !process.stdin.readableDidRead) return;
    conclude([...children].some((child) => child.stdin && child.stdout));
  });

  function stop() {
    // Node cannot take a channel's last listener away while it calls that listener.
    queueMicrotask(() => listeners.forEach(([name, listener]) => unsubscribe(name, listener)));
    unwatchStdout();
    children.clear();
  }

  function conclude(forwarded: boolean) {
    stop();
    if (!forwarded && !processState.sawRequest) warn();
  }

  return stop;
}
