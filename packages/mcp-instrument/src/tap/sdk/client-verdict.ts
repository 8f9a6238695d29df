// A client's SDK may refuse a reply, or give up waiting for one, and the wire shows neither.
import { guard } from '../../diagnostics.js';
import { isObject } from '../../json.js';
import type { Ending } from '../wire/exchange.js';
import { cancelled, rejected, saysTimeout, timedOut } from '../wire/no-reply.js';
import type { OpenRequest } from '../wire/open-request.js';
import type { Endpoint, Handler } from './public-members.js';

/** The code of the error with which v1 and v2 give up on a request, for a timeout and for an abort alike. */
const GAVE_UP: ReadonlySet<unknown> = new Set([-32001, 'REQUEST_TIMEOUT']);

/** Holds a request's ending until the call that sent it has settled. */
export class Verdict {
  #open: OpenRequest | undefined;
  #held: Ending | undefined;

  /** Takes the first request that the call sends. */
  claim(open: OpenRequest): void {
    if (this.#open) return;
    this.#open = open;
    open.decider = this;
  }

  hold(ending: Ending): void {
    if (ending.outcome === 'success' || ending.outcome === 'cancelled') this.#held = ending;
    else this.#open?.end(ending);
  }

  accept(): void {
    if (this.#held) this.#open?.end(this.#held);
    else if (this.#open) this.#open.decider = undefined;
  }

  reject(error: unknown): void {
    const [open, held] = [this.#open, this.#held];
    if (held?.outcome === 'success') open?.end(rejected(error, held));
    else if (!isObject(error) || !GAVE_UP.has(error.code)) this.accept();
    else open?.end(saysTimeout(error.message) ? timedOut() : cancelled());
  }
}

/** Gives a promise that settles as `answer` does. It is a new one, so a rejection that nobody handles stays unhandled. */
function settle(answer: unknown, verdict: Verdict, done?: () => void): unknown {
  if (!(answer instanceof Promise)) return answer;
  return answer.then(
    (value: unknown) => {
      done?.();
      guard('Reading a reply', () => verdict.accept());
      return value;
    },
    (error: unknown) => {
      done?.();
      guard('Reading a reply', () => verdict.reject(error));
      throw error;
    },
  );
}

/** Watches how a client's calls end. Gives a function that returns the verdict of the call that is sending right now. */
export function watchVerdicts(client: Endpoint): () => Verdict | undefined {
  const { request, callTool } = client;
  /** `callTool` checks the output schema after its `request` has settled, so its own verdict is the one that counts. */
  const toolCalls: { readonly params: unknown; readonly verdict: Verdict }[] = [];
  let sending: Verdict | undefined;

  function takeToolCall(isIt: (call: (typeof toolCalls)[number]) => boolean): Verdict | undefined {
    const at = toolCalls.findIndex(isIt);
    return at < 0 ? undefined : toolCalls.splice(at, 1)[0]?.verdict;
  }

  if (!request) return () => undefined;
  client.request = function mcpInstrumentRequest(this: unknown, ...args) {
    const params = (args[0] as { params?: unknown } | undefined)?.params;
    const ofToolCall = takeToolCall((call) => call.params === params);
    const [outer, verdict] = [sending, ofToolCall ?? new Verdict()];
    sending = verdict;
    try {
      const answer = request.apply(this, args);
      return ofToolCall ? answer : settle(answer, verdict);
    } finally {
      sending = outer;
    }
  } satisfies Handler;

  if (callTool) {
    client.callTool = function mcpInstrumentCallTool(this: unknown, ...args) {
      const mine = { params: args[0], verdict: new Verdict() };
      toolCalls.push(mine);
      return settle(callTool.apply(this, args), mine.verdict, () => takeToolCall((call) => call === mine));
    } satisfies Handler;
  }
  return () => {
    const verdict = sending;
    // An in-memory server runs inside `send`, and what it sends in turn is not this call's.
    sending = undefined;
    return verdict;
  };
}
