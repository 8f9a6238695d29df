import { escaped, OTHER } from '@x/mcp-instrument/internal';
import { quoted } from '../command.js';
import { matcherOf, type Filter, type Filtered } from './answers.js';

const MAX_NAMES = 30;

function listOf(names: ReadonlySet<string>): string {
  const shown = [...names].slice(0, MAX_NAMES).map((name) => escaped(name, 64));
  return `${shown.sort().join(', ')}${names.size > MAX_NAMES ? ' and more' : ''}`;
}

/** Learns from the entries that a filter left out which part of the filter is to blame. */
export class Misses {
  readonly #filter: Filter;
  readonly #isOfServer: ReturnType<typeof matcherOf>;
  readonly #isOfTool: ReturnType<typeof matcherOf>;
  readonly #servers = new Set<string>();
  /** Those of the server that was asked for. */
  readonly #tools = new Set<string>();
  #hasServer = false;
  #hasTool = false;

  constructor(filter: Filter) {
    this.#filter = filter;
    this.#isOfServer = matcherOf({ server: filter.server });
    this.#isOfTool = matcherOf({ tool: filter.tool });
  }

  add(entry: Filtered): void {
    if (this.#servers.size <= MAX_NAMES) this.#servers.add(entry.server);
    if (!this.#isOfServer(entry)) return;
    this.#hasServer = true;
    this.#hasTool ||= this.#isOfTool(entry);
    if (entry.tool !== undefined && entry.tool !== OTHER && this.#tools.size <= MAX_NAMES) this.#tools.add(entry.tool);
  }

  /** Why nothing matched. Gives nothing if the journal is empty. */
  get reason(): string | undefined {
    const { server = '', tool = '' } = this.#filter;
    if (this.#servers.size === 0) return undefined;
    if (!this.#hasServer) return `The journal has no server ${quoted(server)}. It has: ${listOf(this.#servers)}.`;
    if (this.#hasTool) return 'All that matches in the journal is older than --since.';
    const others = this.#tools.size > 0 ? ` It has calls of: ${listOf(this.#tools)}.` : '';
    return `The journal has no call of a tool ${quoted(tool)}${server && ` on ${quoted(server)}`}.${others}`;
  }
}
