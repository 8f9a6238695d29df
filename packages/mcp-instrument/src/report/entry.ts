// The lines of the journal, which are also what the fold reads. Users keep these, so members may only be added.
import type { Outcome, TaskStatus } from '../record.js';

export const JOURNAL_VERSION = 1;

/** The name of a server that has given none. */
export const UNNAMED = 'unnamed';

interface Entry {
  readonly v: typeof JOURNAL_VERSION;
  /** Milliseconds since 1970. */
  readonly at: number;
  /** The name and version that the server gives itself. */
  readonly server: string;
  readonly version?: string | undefined;
  /** Who saw this, unless it was the server itself. The command stands between the two. */
  readonly side?: 'client' | 'command' | undefined;
}

/** A failure, by its identity and its words. */
export interface FailureEntry {
  /** All three are absent if fingerprinting was off. */
  readonly fingerprint?: string | undefined;
  readonly cause?: string | undefined;
  readonly signature?: string | undefined;
  readonly category?: string | undefined;
  readonly channel: string;
  readonly origin: string;
  /** Masked, and without any word that the request brought. */
  readonly message?: string | undefined;
  readonly paths?: readonly string[] | undefined;
  readonly opaque?: true | undefined;
  /** It gives the cause of a failure that an earlier entry has counted, as the result of a failed task does. */
  readonly countedBefore?: true | undefined;
  /** Both only by `errorRecording`. */
  readonly text?: string | undefined;
  readonly stack?: string | undefined;
}

/** A finding's own members, with its event's name and its sentence. */
export interface FindingEntry {
  readonly kind: string;
  readonly event: string;
  readonly message: string;
  readonly tool?: string | undefined;
  readonly [member: string]: unknown;
}

/** What came to light after a request's entry, or with no request at all. */
export interface LateEntry extends Entry {
  readonly type: 'late';
  readonly tool?: string | undefined;
  /** The same for all calls of one caller. The caller's own id is there only by `capture`. */
  readonly caller?: string | undefined;
  readonly callerSource?: string | undefined;
  readonly callerId?: string | undefined;
  readonly client?: string | undefined;
  readonly clientVersion?: string | undefined;
  readonly inputTokens?: number | undefined;
  readonly outputTokens?: number | undefined;
  readonly model?: string | undefined;
  readonly pricing?: string | undefined;
  readonly usd?: number | undefined;
  readonly findings?: readonly FindingEntry[] | undefined;
}

/** One request that has ended. `at` is its start. */
export interface RequestEntry extends Omit<LateEntry, 'type'> {
  readonly type: 'request';
  readonly method: string;
  /** A short digest of the request's id, which is the same on every side. */
  readonly idTag?: number | undefined;
  /** The command had not yet heard the server's name, so `server` is one that it has chosen. */
  readonly standIn?: true | undefined;
  readonly prompt?: string | undefined;
  readonly transport: string;
  readonly ms: number;
  readonly outcome: Outcome;
  readonly errorType?: string | undefined;
  readonly statusCode?: string | undefined;
  readonly taskStatus?: TaskStatus | undefined;
  /** The hash of the tool's definition, and the characters in its result. */
  readonly definition?: string | undefined;
  readonly size?: number | undefined;
  readonly failure?: FailureEntry | undefined;
  /** All three only by `capture`. */
  readonly arguments?: string | undefined;
  readonly result?: string | undefined;
  readonly resourceUri?: string | undefined;
  /** Never written. A reader sets it to the start of the other side's entry, where that has counted the request. */
  readonly twinAt?: number | undefined;
}

/** Whether an entry counts among its tool's calls. A poll of a task, or a call's second entry, may only add a failure. */
export const isCall = ({ method, twinAt }: RequestEntry): boolean => method === 'tools/call' && twinAt === undefined;

/** A tool as it was listed. A file holds each one once, before the listings that name it. */
export interface DefinitionEntry extends Entry {
  readonly type: 'definition';
  readonly hash: string;
  readonly definition: Readonly<Record<string, unknown>>;
}

/** A listing that differs from the last one in its view. */
export interface ListingEntry extends Entry {
  readonly type: 'listing';
  /** Listings are comparable only if this is the same: it stands for the era, the user and the client's capabilities. */
  readonly view: string;
  readonly era: 'legacy' | 'modern';
  /** These are all the tools, so any other has gone. */
  readonly complete: boolean;
  /** The hashes of the definitions. */
  readonly tools: readonly string[];
}

/** One line of the journal. */
export type JournalEntry = RequestEntry | LateEntry | DefinitionEntry | ListingEntry;
