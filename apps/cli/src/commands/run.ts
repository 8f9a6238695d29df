import { setTimeout as sleep } from 'node:timers/promises';
import { defineCommand, NAME, Stop } from '../command.js';
import { exitAs } from '../exit.js';
import { OBSERVING_FLAGS } from '../observe/flags.js';
import { ServerProcess } from '../run/server-process.js';

/** How long a client that has signalled us, and does not read, can keep us after the server has gone. */
const LINGER_MS = 1000;

export default defineCommand(
  {
    usage: '[OPTIONS] -- COMMAND [ARGUMENTS]',
    flags: OBSERVING_FLAGS,
    words: 'command',
    examples: [
      `${NAME} run -- uvx mcp-server-git`,
      `${NAME} run --config options.json -- npx -y @playwright/mcp`,
      `OTEL_MCP_ENABLED=true OTEL_MCP_PROTOCOL=console ${NAME} run -- python server.py`,
    ],
  },
  async (flags, command) => {
    if (!command[0]) throw new Stop(`The server's command is missing, as in: ${NAME} run -- uvx mcp-server-git`);
    // The server starts up while the rest of this program loads.
    const server = await ServerProcess.start(command);
    try {
      const { observedRun } = await import('../run/observed-run.js');
      const overdue = Promise.all([server.exited, server.askedToStop]).then(([exit]) => sleep(LINGER_MS, exit));
      const { code, signal } = await Promise.race([observedRun(server, command, flags), overdue]);
      return exitAs(code, signal);
    } catch (error) {
      server.endInput();
      server.signal('SIGTERM');
      await server.exited;
      throw error;
    }
  },
);
