import { defineCommand, NAME, Stop } from '../command.js';
import { exitAs } from '../exit.js';
import { checkObservingFlags, OBSERVING_FLAGS } from '../observe/flags.js';
import { observedRun } from '../run/observed-run.js';
import { ServerProcess } from '../run/server-process.js';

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
    checkObservingFlags(flags);
    const server = await ServerProcess.start(command);
    try {
      const { code, signal } = await observedRun(server, command, flags);
      return exitAs(code, signal);
    } catch (error) {
      server.endInput();
      server.signal('SIGTERM');
      await server.exited;
      throw error;
    }
  },
);
