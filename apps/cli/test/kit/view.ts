import { appendFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { emptyFolder } from '../../../../test/kit/folders.js';
import { launch } from './command.js';

/** Starts `view`, and waits for its address. */
export async function startView(args: string[], env = {}) {
  const command = launch(['view', '--no-open', ...args], env);
  const [url, origin, token] = await command.printed(/^((http:\/\/127\.0\.0\.1:\d+)\/\?token=(\w+))\n$/);
  const api = async (view: string, parameters = {}) => {
    const response = await fetch(`${origin}/api/${view}?${new URLSearchParams({ ...parameters, token })}`);
    return (await response.json()) as any;
  };
  return { ...command, url, origin, token, api, data: async (view, parameters?) => (await api(view, parameters)).data };
}

/** Unlike `fetch`, this can send any Host. */
export const ask = (url: string, options = {}) =>
  new Promise<any>((resolve, reject) =>
    get(url, options, async (response) => {
      const body = (await response.setEncoding('utf8').toArray()).join('');
      resolve({ status: response.statusCode, headers: response.headers, body });
    }).on('error', reject),
  );

/** A journal's line for a call, with defaults for what is not given. */
export const call = (more = {}) => ({
  v: 1,
  type: 'request',
  at: Date.now(),
  server: 'shop',
  method: 'tools/call',
  tool: 'search',
  transport: 'stdio',
  ms: 5,
  outcome: 'success',
  ...more,
});

/** A journal that a test writes itself. `add` gives the path of the file. */
export function journalOf(entries: object[] = []) {
  const { path } = emptyFolder();
  function add(more: object[], file = 0) {
    const name = join(path, `mcp-journal-v1-1798891200000-${String(file).padStart(8, '0')}.jsonl`);
    appendFileSync(name, more.map((entry) => `${JSON.stringify(entry)}\n`).join(''));
    return name;
  }
  add(entries);
  return { path, add };
}

/** Markup and control characters, and how they have to appear. */
export const marked = (name: string) => `${name}<img src=x onerror=alert(1)>"'&amp;\u001b[31m\u202e\u0000#?/%`;
export const shown = (name: string) => `${name}<img src=x onerror=alert(1)>"'&amp;\\u{1b}[31m\\u{202e}\\u{0}#?/%`;

/** Entries in which every text that a server or client supplies is marked. */
export function markedEntries() {
  const texts = (...names: string[]) => Object.fromEntries(names.map((name) => [name, marked(name)]));
  const listed = (n: number) => {
    const base = { v: 1, at: Date.now() - 9000 + n, server: marked('server'), version: marked(`version${n}`) };
    const inputSchema = { type: 'object', properties: { [marked(`property${n}`)]: {} } };
    const definition = { name: marked('tool'), description: marked('description'), inputSchema };
    return [
      { ...base, type: 'definition', hash: `hash${n}`, definition },
      { ...base, type: 'listing', view: 'v', era: 'legacy', complete: true, tools: [`hash${n}`] },
      call({ ...base, tool: marked('tool') }),
    ];
  };
  const failure = {
    ...texts('message', 'text', 'stack', 'signature'),
    fingerprint: '0123456789abcdef',
    channel: 'execution',
    origin: 'tool_error',
    paths: [marked('path')],
  };
  const findings = [
    { kind: 'loop', event: 'mcp.tool.loop.detected', length: 1, ...texts('tool'), message: marked('finding') },
  ];
  const names = [
    'server',
    'version',
    'tool',
    'callerId',
    'client',
    'clientVersion',
    'model',
    'arguments',
    'result',
    'resourceUri',
  ];
  return [
    ...listed(1),
    ...listed(2),
    call({ ...texts('server', 'method'), tool: undefined, at: Date.now() - 2000 }),
    call({ ...texts('server', 'prompt'), tool: undefined, method: 'prompts/get', at: Date.now() - 1000 }),
    call({ ...texts(...names), outcome: 'error', failure, findings }),
  ];
}
