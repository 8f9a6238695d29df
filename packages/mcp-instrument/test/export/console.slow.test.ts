import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text as readAll } from 'node:stream/consumers';
import { PACKAGE, REGISTER, script } from './kit/host.js';

const FLOOD = `
  import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
  const [near, far] = InMemoryTransport.createLinkedPair();
  await createServer().connect(far);
  for (let id = 0; id < 50000; id++) {
    await new Promise((resolve) => {
      near.onmessage = resolve;
      near.send({ jsonrpc: '2.0', id, method: 'tools/call', params: { name: 'echo', arguments: { message: String(id) } } });
    });
  }
  console.log('flooded');`;

function flood(budgetMs: string) {
  const env = { OTEL_MCP_ENABLED: 'true', OTEL_MCP_PROTOCOL: 'console', OTEL_MCP_SHUTDOWN_TIMEOUT_MS: budgetMs };
  const child = spawn(process.execPath, [...REGISTER, ...script(FLOOD)], { cwd: PACKAGE, env, timeout: 250_000 });
  child.stdin.end();
  return child;
}

test('a stderr that nobody reads neither blocks the server nor holds the process', async () => {
  expect(await once(flood('100'), 'exit')).toEqual([0, null]);
});

test('a late reader misses lines, is told so, and gets the whole summary', async () => {
  const child = flood('30000');
  await once(child.stdout, 'data');
  const stderr = await readAll(child.stderr);
  const leftOut = Number(/^(\d+) lines were left out/m.exec(stderr)?.[1]);
  expect(stderr.match(/ ok /g)).toHaveLength(50_000 - leftOut);
  expect(stderr).toMatch(/^echo +50000 +0% /m);
});
