// A client, its server and the command between them may all write to one journal. They share no id, but they do share
// a clock: a server starts on a request while the others wait for it.
import { hasFailed, isDefaultName, OTHER, UNNAMED } from '@x/mcp-instrument/internal';
import type { FailureEntry, FindingEntry, LateEntry, RequestEntry } from '@x/mcp-instrument/internal';
import { Sightings, type Subject, type Twin } from './sightings.js';

type Entry = RequestEntry | LateEntry;

/** A busy server may get to a request this long after its caller has given up. */
const BACKLOG_MS = 30_000;
/** Two sides may learn of a late cost or finding this far apart. */
const LATE_MS = 1000;

const gaveUp = ({ side, outcome, errorType }: RequestEntry) =>
  side !== undefined && (outcome === 'cancelled' || errorType === 'timeout');

/** Every side can see an error in a reply, or a connection that broke. Only a client sees the other two causes. */
function causeOf({ errorType, failure }: RequestEntry): string {
  if (errorType === 'timeout' || errorType === 'invalid_result') return errorType;
  return failure?.origin === 'transport' ? 'broken connection' : 'error reply';
}

/** The command writes another name in place of a default one, so that may stand for any. */
const ownName = (server: string) => (isDefaultName(server) ? UNNAMED : server);

const kindOf = ({ event, loopKind, scope, type, problem }: FindingEntry) =>
  JSON.stringify([event, loopKind, scope, type, problem]);

/**
 * Takes out of each entry what another side has already told. The call, its failure, its cost and each finding are
 * paired one by one, because any side may be the only one to see any of them.
 */
export class Pairing {
  readonly #sightings = new Sightings();

  /** What is new in an entry, if anything. */
  newsIn(given: Entry): Entry | undefined {
    if (given.type === 'late') {
      const rest = this.#withoutToldExtras(given);
      return rest === given || hasContent(rest) ? rest : undefined;
    }
    const end = waitEnd(given) + (gaveUp(given) ? BACKLOG_MS : 0);
    const twin = this.#told(given, given.method, given, given.at, end);
    const entry = this.#withoutToldExtras(this.#withoutToldFailure(twin ? namedAs(twin, given) : given));
    if (!twin) return entry;
    if (hasFailed(entry) || entry.failure?.fingerprint) return { ...entry, twinAt: twin.at };
    return hasContent(entry) ? { ...entry, type: 'late' } : undefined;
  }

  forgetOld(): void {
    this.#sightings.forgetOld();
  }

  #told(entry: Entry, kind: string, { server, tool }: Subject, from: number, to: number): Twin | undefined {
    const { side } = entry;
    const strict = side !== undefined && entry.type === 'request' && causeOf(entry) === 'broken connection';
    return this.#sightings.twinOf({ kind, server: ownName(server), tool, from, to, side, strict });
  }

  /** A call fails once, but may do so for two causes: a client times out, and its server then throws. */
  #withoutToldFailure(entry: RequestEntry): RequestEntry {
    if (!entry.failure && entry.outcome !== 'error') return entry;
    const told = (kind: string) => this.#told(entry, kind, entry, entry.at, waitEnd(entry)) !== undefined;
    const counted = hasFailed(entry) && told('failed call');
    const explained = entry.failure?.fingerprint !== undefined && told(causeOf(entry));
    if (!counted && !explained) return entry;
    const failure: FailureEntry = {
      channel: 'execution',
      origin: 'tool_error',
      ...entry.failure,
      ...(counted && { countedBefore: true }),
      ...(explained && { fingerprint: undefined }),
    };
    return { ...entry, failure };
  }

  #withoutToldExtras<Given extends Entry>(entry: Given): Given {
    if (!hasContent(entry)) return entry;
    const { at, server, inputTokens, outputTokens, usd, findings } = entry;
    const [from, to] = entry.type === 'late' ? [at - LATE_MS, at + LATE_MS] : [at, at + entry.ms];
    const told = (kind: string, subject: Subject = entry) => this.#told(entry, kind, subject, from, to) !== undefined;
    const tokensTold = (inputTokens ?? outputTokens) !== undefined && told('tokens');
    const priceTold = usd !== undefined && told('price');
    const news = findings?.filter((it) => !told(kindOf(it), { server, tool: it.tool }));
    if (!tokensTold && !priceTold && news?.length === findings?.length) return entry;
    return {
      ...entry,
      inputTokens: tokensTold ? undefined : inputTokens,
      outputTokens: tokensTold ? undefined : outputTokens,
      usd: priceTold ? undefined : usd,
      findings: news?.length ? news : undefined,
    };
  }
}

/** The latest time at which the request can have reached its server. */
const waitEnd = ({ side, at, ms }: RequestEntry) => (side === undefined ? at : at + ms);

const hasContent = ({ inputTokens, outputTokens, usd, findings }: Entry) =>
  (inputTokens ?? outputTokens ?? usd ?? findings) !== undefined;

/** A client that gets no reply may not know that the tool exists, or what its server is called. */
function namedAs(twin: Twin, entry: RequestEntry): RequestEntry {
  const twinKnows = ownName(entry.server) === UNNAMED && twin.server !== UNNAMED && entry.tool !== undefined;
  const server = twinKnows ? twin.server : entry.server;
  const tool = entry.tool === OTHER ? twin.tool : entry.tool;
  return server === entry.server && tool === entry.tool ? entry : { ...entry, server, tool };
}
