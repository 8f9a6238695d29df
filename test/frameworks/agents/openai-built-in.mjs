// An agent on the Agents SDK's own classes. The argument is a server's URL, or else its command.
import { Agent, MCPServerStdio, MCPServerStreamableHttp } from '@openai/agents';
import { runScripted } from './scripted-model.mjs';

const [target, ...args] = process.argv.slice(2);
const patient = { clientSessionTimeoutSeconds: 120 };
const shop = target.startsWith('http:')
  ? new MCPServerStreamableHttp({ url: target, ...patient })
  : new MCPServerStdio({ command: target, args, env: process.env, ...patient });
await shop.connect();
await runScripted(new Agent({ name: 'buyer', mcpServers: [shop] }));
await shop.close();
