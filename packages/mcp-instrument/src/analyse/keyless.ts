import { recent } from '@x/registry';
import { warnOnce } from '../diagnostics.js';

const SUSPICIOUS = 3;
const servers = recent<string, number>(100);

/** Notes one more server that serves sessionless HTTP with no key. Several of one name mean a server per request. */
export function noteKeylessServer(name = ''): void {
  const count = (servers.get(name) ?? 0) + 1;
  servers.set(name, count);
  if (count < SUSPICIOUS) return;
  warnOnce(
    'OTEL_MCP_NO_INSTANCE_KEY',
    'A new MCP server is instrumented for each HTTP request, so retry loops, budgets and schema drift are forgotten ' +
      'each time. Pass the same instanceKey to instrumentMcpServer, or set OTEL_MCP_INSTANCE_KEY.',
  );
}
