import { setTimeout as sleep } from 'node:timers/promises';
import { defineCommand, NAME, Stop } from '../command.js';
import { exitAs } from '../exit.js';
import { checkObservingFlags, OBSERVING_FLAGS, type ObservingFlags } from '../observe/flags.js';
import { observedRun } from '../run/observed-run.js';
import { ServerProcess } from '../run/server-process.js';
import { serviceNameOf } from '../run/service-name.js';

/** How long to wait for the journal entry. Loading a config file may never finish. */
const JOURNAL_WAIT_MS = 2000;

/** A desktop client hides our stderr, so a command that cannot be started also goes into the journal. */
async function startServer(command: readonly string[], flags: ObservingFlags): Promise<ServerProcess> {
  try {
    return await ServerProcess.start(command);
  } catch (error) {
    const noted = import('../observe/observation.js').then(({ journalFailedStart }) =>
      Promise.race([
        journalFailedStart(flags, serviceNameOf(command), (error as Stop).exitCode),
        sleep(JOURNAL_WAIT_MS),
      ]),
    );
    // The command's own fault is the one to report.
    await noted.catch(() => undefined);
    throw error;
  }
}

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
    const server = await startServer(command, flags);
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
