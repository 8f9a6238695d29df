#!/usr/bin/env node
import manifest from '../package.json' with { type: 'json' };
import { helpOf, NAME, quoted, say, Stop } from './command.js';
import { COMMANDS } from './commands/list.js';

function overview(): string {
  const rows = [...COMMANDS].map(([name, { summary }]) => `  ${name.padEnd(8)}${summary}`);
  return `Usage: ${NAME} COMMAND [OPTIONS]\n\n${rows.join('\n')}\n\n${NAME} COMMAND --help gives its options and examples.`;
}

function print(text: string): number {
  console.log(text);
  return 0;
}

/** Gives the exit code. */
async function main([first, ...args]: readonly string[]): Promise<number> {
  const name = first?.trim().toLowerCase() ?? '';
  if (['--version', '-v'].includes(name)) return print(manifest.version);
  if (name === 'help' && args.length > 0) return main([...args, '--help']);
  if (['--help', '-h', 'help'].includes(name)) return print(overview());
  const row = COMMANDS.get(name);
  if (!row) {
    const problem = first === undefined ? 'A command is missing.' : `${quoted(first)} is not a command.`;
    throw new Stop(`${problem} Use one of: ${[...COMMANDS.keys()].join(', ')}.`);
  }
  const { default: command } = await row.load();
  if (command.wantsHelp(args)) return print(helpOf(name, row.summary, command));
  return command.start(name, args);
}

// A line that nobody is left to read must not end the process.
process.stderr.on('error', () => undefined);

main(process.argv.slice(2)).then(
  (code) => (process.exitCode = code),
  (error: unknown) => {
    if (!(error instanceof Stop)) throw error;
    say(error.message);
    process.exit(error.exitCode);
  },
);
