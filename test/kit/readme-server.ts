import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { snippets } from './folders.js';

export const [FOR_V2] = snippets('README.md', 'js');
export const FOR_V1 = FOR_V2.replace("/server'", "/sdk/server/mcp.js'").replace(
  "/server/stdio'",
  "/sdk/server/stdio.js'",
);

export const asCommonJs = (code: string) =>
  `(async () => {${code.replace(/^import (.*) from (.*);$/gm, 'const $1 = require($2);')}})();`;

/** Starts a stdio server, calls `charge` three times, one after the other, and gives the server's stderr. */
export async function chargeThreeTimes(cwd: string, [program, ...args]: string[]) {
  const env = { PATH: process.env.PATH, OTEL_MCP_ENABLED: 'true', OTEL_MCP_PROTOCOL: 'console' };
  const child = spawn(program, args, { cwd, env });
  const closed = once(child, 'close');
  let stderr = '';
  child.stderr.on('data', (chunk) => (stderr += chunk));
  const replies = createInterface(child.stdout)[Symbol.asyncIterator]();
  for (const id of [1, 2, 3]) {
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params: { name: 'charge' } })}\n`);
    const { value } = await replies.next();
    if (!value) throw new Error(stderr);
    expect(JSON.parse(value)).toMatchObject({ id, result: { isError: true } });
  }
  child.stdin.end();
  expect(await closed).toEqual([0, null]);
  return stderr;
}
