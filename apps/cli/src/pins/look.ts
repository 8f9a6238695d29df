import {
  escaped,
  formatLock,
  invalidDefinitions,
  isNamed,
  readLock,
  type InvalidDefinition,
  type JsonObject,
  type Lock,
} from '@x/mcp-instrument/internal';
import { Stop } from '../command.js';
import { Channel, Refusal, type Dial } from './channel.js';
import type { CheckedServer } from './flags.js';
import { listTools, type Listing } from './listing.js';

/** Servers show some tools only to clients that can do these. */
const ALL_CAPABILITIES = { roots: {}, sampling: {}, elicitation: { form: {}, url: {} } };

/** What a server has now. */
export interface ServerTools {
  readonly lock: Lock;
  /** The same as a lock file. */
  readonly text: string;
  readonly invalid: readonly InvalidDefinition[];
}

async function listOver(dial: Dial, capabilities: JsonObject, seconds: number): Promise<Listing> {
  const channel = new Channel(dial);
  const giveUp = () => {
    const what = channel.step === 'tools/list' ? 'finish its listing' : `answer ${channel.step}`;
    channel.fail(new Stop(`The server did not ${what} within ${seconds} s. --timeout gives it longer.`));
  };
  const timer = setTimeout(giveUp, seconds * 1000);
  try {
    return await listTools(channel, capabilities);
  } catch (error) {
    const log = channel.link.lastWords?.().map((line) => `\n  ${escaped(line, 300)}`) ?? [];
    if (error instanceof Stop && log.length > 0) error.message += `\nIts stderr ends with:${log.join('')}`;
    throw error;
  } finally {
    clearTimeout(timer);
    await channel.link.close();
  }
}

/** Tries each way to reach the server until one speaks JSON-RPC. Where none does, the first refusal says most. */
async function firstListing({ dials, seconds }: CheckedServer): Promise<[Listing, Dial]> {
  const refusals: Refusal[] = [];
  for (const dial of dials) {
    try {
      return [await listOver(dial, {}, seconds), dial];
    } catch (error) {
      if (!(error instanceof Refusal) || error.code !== undefined) throw error;
      refusals.push(error);
    }
  }
  throw refusals[0] as Refusal;
}

/** Of two tools with one name, the first counts. */
const byName = ({ tools }: Listing) =>
  new Map(
    tools
      .filter(isNamed)
      .reverse()
      .map((tool) => [tool.name, tool]),
  );

/** Lists a server twice, as the plainest and as the most capable client, so that the lock holds for all in between. */
async function listTwice(subject: CheckedServer): Promise<ServerTools> {
  const [plain, dial] = await firstListing(subject);
  const full = await listOver(dial, ALL_CAPABILITIES, subject.seconds);
  const [inPlain, inFull] = [byName(plain), byName(full)];
  const tools = new Map([...inPlain, ...inFull]);
  const conditionalTools = new Set([...tools.keys()].filter((name) => !inPlain.has(name) || !inFull.has(name)));
  const text = formatLock({ era: full.era, tools, conditionalTools });
  const invalid = [plain, full].flatMap(({ tools, era }) => invalidDefinitions(tools, era));
  const distinct = new Map(invalid.map((each) => [`${each.problem} ${each.name}`, each]));
  return { lock: readLock(text), text, invalid: [...distinct.values()] };
}

/** Throws only a `Stop`, since the exit code of any other error is that of a change. */
export const lookAt = (subject: CheckedServer): Promise<ServerTools> =>
  listTwice(subject).catch((error: unknown) => {
    if (error instanceof Stop) throw error;
    const cause = error instanceof RangeError ? 'A definition is nested too deeply.' : escaped(String(error));
    throw new Stop(`The server's tools cannot be read. ${cause}`);
  });
