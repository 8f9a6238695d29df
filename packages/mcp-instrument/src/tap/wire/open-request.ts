import { processState } from '../../process-state.js';
import type { Crash } from '../../record.js';
import type { Awaiting } from './awaiting.js';
import { now } from './clock.js';
import type { Ending, HandlerFacts, Observed, WireRequest } from './exchange.js';
import { cancelled, unsent } from './no-reply.js';

const MAX_AGE_MS = 3_600_000;
const MAX_OPEN = 10_000;
const SWEEP_EVERY_MS = 60_000;
const CONNECTION_CLOSED = { code: -32000, message: 'Connection closed' };
const EXITED = { code: -32000, message: 'The server exited' };

// Some requests get neither a reply nor a close. All are listed here, oldest first, so that none stays forever.
let oldest: OpenRequest | undefined;
let newest: OpenRequest | undefined;
let count = 0;
let nextSweep = 0;

/** A request that has not ended. Whatever ends it first wins. */
export class OpenRequest<Handler extends HandlerFacts = HandlerFacts> {
  readonly id: unknown;
  /** Set by a source that can see inside the request's handler. */
  handler: Handler | undefined;
  /** Set while a transport is sending its reply. It ends the request by that reply, without waiting any longer. */
  replied: (() => void) | undefined;
  /** Set by a source that has the last word on how the request ended. It has to call `end` itself. */
  decider: { hold(ending: Ending): void } | undefined;
  #ended = false;
  #held: Ending | undefined;
  #older: OpenRequest | undefined;
  #newer: OpenRequest | undefined;
  readonly #awaiting: Awaiting<OpenRequest<Handler>>;

  constructor(
    readonly request: WireRequest,
    readonly observed: Observed,
    awaiting: Awaiting<OpenRequest<Handler>>,
  ) {
    if (request.startTick >= nextSweep) OpenRequest.#sweep(request.startTick);
    if (count >= MAX_OPEN) oldest?.cancel();
    this.#awaiting = awaiting;
    this.id = request.id;
    awaiting.add(this);
    OpenRequest.#append(this);
  }

  static #append(open: OpenRequest): void {
    open.#older = newest;
    if (newest) newest.#newer = open;
    oldest ??= open;
    newest = open;
    count++;
  }

  /** Ends the requests that are an hour old. It runs on traffic, not on a timer. */
  static #sweep(time: number): void {
    nextSweep = time + SWEEP_EVERY_MS;
    for (let open = oldest; open && time - open.request.startTick >= MAX_AGE_MS;) {
      const next: OpenRequest | undefined = open.#newer;
      if (!open.request.stream) open.cancel();
      open = next;
    }
  }

  static count(from: number, to: number): number {
    let found = 0;
    for (let open = newest; open && open.request.startTick >= from; open = open.#older) {
      if (open.request.startTick <= to && !open.request.stream) found++;
    }
    return found;
  }

  /** Ends every request as the process ends. After a crash, those that it was still serving have failed. */
  static endAll(crash?: Crash): void {
    for (let open = oldest; open; open = oldest) {
      open.replied?.();
      const { side, stream } = open.request;
      if (!crash || side === 'client' || stream) open.cancel();
      else open.end(unsent(crash.uncaught ?? EXITED, performance.now()));
    }
  }

  /** From now on no reply, cancellation or close of its connection concerns it. */
  stopAwaiting(): void {
    this.#awaiting.remove(this);
  }

  cancel(): void {
    if (this.#ended) return;
    this.end(this.#held ?? cancelled());
    // A handler that goes on still spends money.
    if (this.request.targetKind === 'tool') this.handler?.whenReturned(this.observed.lateResults());
  }

  /** Ends the request as its messages say, unless its source has the last word. */
  conclude(ending: Ending): void {
    if (!this.decider) {
      if (ending.outcome === 'cancelled') this.cancel();
      else this.end(ending);
      return;
    }
    this.stopAwaiting();
    this.decider.hold((this.#held = ending));
  }

  /** Without an ending, it leaves no record. */
  end(ending: Ending | undefined): void {
    if (this.#ended) return;
    this.#ended = true;
    this.stopAwaiting();
    if (this.#older) this.#older.#newer = this.#newer;
    else oldest = this.#newer;
    if (this.#newer) this.#newer.#older = this.#older;
    else newest = this.#older;
    this.#older = this.#newer = undefined;
    count--;
    this.observed.end(ending);
  }
}

/** Fails a request that the server can no longer answer. A stream has no reply to miss, so it is only cancelled. */
export function cutOff(open: OpenRequest): void {
  if (open.request.stream) open.cancel();
  else open.end(unsent(CONNECTION_CLOSED, now()));
}

processState.beforeExit.add((crash) => OpenRequest.endAll(crash));
processState.countOpenRequests = (from, to) => OpenRequest.count(from, to);
