// A client, its server and the command between them may all write to one journal. A request's id is the same for all
// of them but is not unique, so their common clock decides: a server starts on a request while the others wait for it.
import { hasFailed, isDefaultName, OTHER, UNNAMED } from '@x/mcp-instrument/internal';
import type { FailureEntry, FindingEntry, LateEntry, RequestEntry } from '@x/mcp-instrument/internal';
import { tagOf } from './request-tag.js';
import { Sightings, type Twin } from './sightings.js';
import type { Span } from './timeline.js';

type Entry = RequestEntry | LateEntry;

/** A busy server may get to a request this long after its caller has given up. */
const BACKLOG_MS = 30_000;
/** Two sides may learn of a late cost or finding this far apart. */
const LATE_MS = 1000;
/** A server notes its own crash before its last export, and the command learns of it only afterwards. */
const DYING_MS = 30_000;

const gaveUp = ({ side, outcome, errorType }: RequestEntry) =>
  side !== undefined && (outcome === 'cancelled' || errorType === 'timeout');

/** Every side can see an error in a reply, or a connection that broke. Only a client sees the other two causes. */
function causeOf({ errorType, failure }: RequestEntry): string {
  if (errorType === 'timeout' || errorType === 'invalid_result') return errorType;
  return failure?.origin === 'transport' ? 'broken connection' : 'error reply';
}

/** The command writes another name in place of a default one, so that may stand for any. */
const ownName = (server: string) => (isDefaultName(server) ? UNNAMED : server);

/** Names a finding alike on every side. Where a client sees a loop of timeouts, its server sees abandoned calls. */
function kindOf({ event, loopKind, scope, type, problem }: FindingEntry, entry: Entry): string {
  const timedOut = entry.type === 'request' && entry.errorType === 'timeout';
  return JSON.stringify([event, loopKind !== undefined && timedOut ? 'abandoned' : loopKind, scope, type, problem]);
}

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
    const to = waitEnd(given) + (gaveUp(given) ? BACKLOG_MS : 0);
    const twin = this.#told(given, given.method, given.tool, { from: given.at, to });
    const entry = this.#withoutToldExtras(this.#withoutToldFailure(twin ? beside(twin, given) : given));
    if (!twin) return entry;
    if (hasFailed(entry) || entry.failure?.fingerprint) return { ...entry, twinAt: twin.at };
    return hasContent(entry) ? { ...entry, type: 'late' } : undefined;
  }

  forgetOld(): void {
    this.#sightings.forgetOld();
  }

  #told(entry: Entry, kind: string, tool: string | undefined, { from, to }: Span): Twin | undefined {
    const { side } = entry;
    const request = entry.type === 'request' ? entry : undefined;
    const strict = side !== undefined && request !== undefined && causeOf(request) === 'broken connection';
    const [server, anyServer] = [ownName(entry.server), request?.standIn === true];
    return this.#sightings.twinOf({ kind, server, anyServer, tool, from, to, side, tag: tagOf(entry), strict });
  }

  /** A call fails once, but may do so for two causes: a client times out, and its server then throws. */
  #withoutToldFailure(entry: RequestEntry): RequestEntry {
    if (!entry.failure && entry.outcome !== 'error') return entry;
    const span = { from: entry.at, to: waitEnd(entry) };
    const told = (kind: string) => this.#told(entry, kind, entry.tool, span) !== undefined;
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
    const { inputTokens, outputTokens, usd, findings } = entry;
    const span = timeOfExtras(entry);
    const told = (kind: string, { tool }: Pick<Entry, 'tool'> = entry) =>
      this.#told(entry, kind, tool, span) !== undefined;
    const tokensTold = (inputTokens ?? outputTokens) !== undefined && told('tokens');
    const priceTold = usd !== undefined && told('price');
    const news = findings?.filter((it) => !told(kindOf(it, entry), it));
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

/** The time within which another side would learn of an entry's cost and findings. */
function timeOfExtras(entry: Entry): Span {
  const { at, side, findings } = entry;
  if (entry.type === 'request') return { from: at, to: at + entry.ms };
  const died = side === 'command' && findings?.some(({ kind }) => kind === 'crash');
  return { from: at - (died ? DYING_MS : LATE_MS), to: at + LATE_MS };
}

const hasContent = ({ inputTokens, outputTokens, usd, findings }: Entry) =>
  (inputTokens ?? outputTokens ?? usd ?? findings) !== undefined;

/** Corrects an entry by what its twin knows better: the names, and whether the call went wrong. */
function beside(twin: Twin, entry: RequestEntry): RequestEntry {
  const named = namedAs(twin, entry);
  if (!twin.byServer || entry.side !== 'command') return named;
  // The server has judged this call by its owner's options, such as `isFailure` and `ignoreTools`.
  const findings = named.findings?.filter(({ kind }) => kind !== 'loop');
  const failure = named.failure?.channel === 'unflagged' ? undefined : named.failure;
  return { ...named, failure, findings: findings?.length ? findings : undefined };
}

/** A side that gets no reply may not know that the tool exists, or what its server is called. */
function namedAs(twin: Twin, entry: RequestEntry): RequestEntry {
  const unnamed = entry.standIn ?? ownName(entry.server) === UNNAMED;
  const twinKnows = unnamed && twin.server !== UNNAMED && entry.tool !== undefined;
  const server = twinKnows ? twin.server : entry.server;
  const tool = entry.tool === OTHER ? twin.tool : entry.tool;
  return server === entry.server && tool === entry.tool ? entry : { ...entry, server, tool };
}
