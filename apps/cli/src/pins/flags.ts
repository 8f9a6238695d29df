// The command line that `pin` and `check` share.
import { NAME, quoted, Stop, type Values } from '../command.js';
import { parseTarget } from '../proxy/target.js';
import type { Dial } from './channel.js';
import { stdioLink } from './stdio-link.js';

export const DEFAULT_LOCK = 'mcp-tools.lock.json';
const DEFAULT_SECONDS = 60;
const MAX_SECONDS = 3600;

export const PIN_USAGE = '[OPTIONS] (-- COMMAND [ARGUMENTS] | --target URL)';

export const PIN_FLAGS = {
  lock: { value: 'FILE', help: `The lock file. Default: ${DEFAULT_LOCK}.` },
  target: { value: 'URL', help: 'An HTTP server, in place of a command.' },
  header: { value: "'NAME: VALUE'", repeats: true, help: 'A header for the HTTP server. May repeat.' },
  timeout: { value: 'SECONDS', help: `How long to wait for the server's tools. Default: ${DEFAULT_SECONDS}.` },
} as const;

/** The server to look at. */
export interface CheckedServer {
  /** The ways to reach it, in the order to try them. */
  readonly dials: readonly Dial[];
  readonly seconds: number;
}

function parseSeconds(text = String(DEFAULT_SECONDS)): number {
  const seconds = Number(text.replace(/s$/i, ''));
  if (seconds > 0 && seconds <= MAX_SECONDS) return seconds;
  throw new Stop(`--timeout must be a number of seconds, up to ${MAX_SECONDS}, not ${quoted(text)}.`);
}

/** A header may hold a secret, so no message repeats it. */
function parseHeaders(lines: readonly string[] = []): Headers {
  try {
    return new Headers(lines.map((line) => /^([^:]*?)\s*:(.*)$/s.exec(line)?.slice(1) as [string, string]));
  } catch {
    throw new Stop("--header must be a name and a value on one line, such as 'Authorization: Bearer TOKEN'.");
  }
}

export async function subjectOf(
  name: string,
  flags: Values<typeof PIN_FLAGS>,
  words: readonly string[],
): Promise<CheckedServer> {
  const seconds = parseSeconds(flags.timeout);
  if (flags.target) {
    if (words.length > 0) throw new Stop('Give either a command or --target, not both.');
    const [target, headers] = [parseTarget(flags.target), parseHeaders(flags.header)];
    const { httpDials } = await import('./http-link.js');
    return { dials: httpDials(target, headers), seconds };
  }
  if (!words[0])
    throw new Stop(`The server's command or --target is missing, as in: ${NAME} ${name} -- node server.js`);
  if (/^https?:\/\//i.test(words[0])) throw new Stop('A URL needs --target before it.');
  if (flags.header) throw new Stop('--header needs --target.');
  return { dials: [(channel) => stdioLink(words, channel)], seconds };
}
