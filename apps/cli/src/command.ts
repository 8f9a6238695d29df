// The shape of a subcommand, and how its arguments are read. It imports no library, because `run` must start at once.
import { parseArgs } from 'node:util';

export const NAME = 'mcp-instrument';

/** Ends the command with one line on stderr. Wrong usage has the exit code 2. */
export class Stop extends Error {
  constructor(
    message: string,
    readonly exitCode = 2,
  ) {
    super(message);
  }
}

/** Prints one line on stderr. */
export const say = (line: string): void => console.error('%s: %s', NAME, line);

/** What a user typed, in quotes and safe to print. */
export const quoted = (text: string): string => JSON.stringify(text);

export interface Flag {
  /** What the help calls its value, such as `FILE`. A flag without one is a switch. */
  readonly value?: string;
  readonly repeats?: true;
  readonly help: string;
}

type Flags = Readonly<Record<string, Flag>>;

/** The flags that were given. Values are trimmed, and never empty. */
export type Values<Known extends Flags> = {
  readonly [Name in keyof Known]?: Known[Name] extends { repeats: true }
    ? readonly string[]
    : Known[Name] extends { value: string }
      ? string
      : true;
};

interface Description<Known extends Flags> {
  /** What follows the subcommand's name. */
  readonly usage: string;
  readonly flags: Known;
  /** How many other words it takes. With `command`, the first word or `--` starts a command line that is not ours. */
  readonly words?: number | 'command';
  /** Whole command lines. */
  readonly examples: readonly string[];
}

export interface Command extends Description<Flags> {
  wantsHelp(args: readonly string[]): boolean;
  /** Gives the exit code. */
  start(name: string, args: readonly string[]): Promise<number>;
}

/** Splits the arguments into our flags and the other words. */
function split({ flags, words: allowed }: Description<Flags>, args: readonly string[]) {
  const options = Object.fromEntries(
    Object.entries(flags).map(([name, { value }]) => [name, { type: value ? 'string' : 'boolean' } as const]),
  );
  const { tokens } = parseArgs({ args: [...args], options, strict: false, tokens: true });
  const first = allowed === 'command' ? tokens.find(({ kind }) => kind !== 'option') : undefined;
  const ours = tokens.filter(({ index }) => !first || index < first.index);
  return {
    options: ours.filter((token) => token.kind === 'option'),
    words: first
      ? args.slice(first.index + (first.kind === 'positional' ? 0 : 1))
      : ours.flatMap((token) => (token.kind === 'positional' ? [token.value] : [])),
  };
}

function read(name: string, description: Description<Flags>, args: readonly string[]) {
  const wrong = (problem: string) => new Stop(`${problem} See ${NAME} ${name} --help.`);
  const { flags, words: allowed = 0 } = description;
  const { options, words } = split(description, args);
  const values: Record<string, string | string[] | true> = {};
  for (const { name: key, rawName, value, inlineValue } of options) {
    const flag = Object.hasOwn(flags, key) ? flags[key] : undefined;
    if (!flag) throw wrong(`${quoted(rawName)} is not an option of ${name}.`);
    const text = value?.trim();
    if (!flag.value) {
      if (text !== undefined) throw wrong(`${rawName} takes no value.`);
      values[key] = true;
    } else if (!text || (!inlineValue && text.startsWith('--'))) {
      throw wrong(`${rawName} needs a value: ${rawName} ${flag.value}.`);
    } else if (flag.repeats) {
      values[key] = [...((values[key] ?? []) as string[]), text];
    } else {
      if (key in values) throw wrong(`${rawName} is given twice.`);
      values[key] = text;
    }
  }
  const extra = allowed === 'command' ? undefined : words[allowed];
  if (extra !== undefined) throw wrong(`${quoted(extra)} was not expected.`);
  return { values, words };
}

/** Makes a subcommand. `main` gives the exit code, or throws a `Stop`. */
export function defineCommand<const Known extends Flags>(
  description: Description<Known>,
  main: (flags: Values<Known>, words: readonly string[]) => Promise<number>,
): Command {
  return {
    ...description,
    wantsHelp: (args) => split(description, args).options.some(({ name }) => name === 'help' || name === 'h'),
    start(name, args) {
      const { values, words } = read(name, description, args);
      return main(values as Values<Known>, words);
    },
  };
}

export function helpOf(name: string, summary: string, { usage, flags, examples }: Command): string {
  const rows = Object.entries(flags).map(
    ([flag, { value = '', help }]) => `  ${`--${flag} ${value}`.padEnd(24)}${help}`,
  );
  const shown = examples.map((example) => `  ${example}`);
  return [`Usage: ${NAME} ${name} ${usage}`, '', summary, '', ...rows, '', 'Examples:', ...shown].join('\n');
}
