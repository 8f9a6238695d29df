import type { HandlerFacts } from '../wire/exchange.js';
import { signalOf, type Handler } from './public-members.js';

/** The handler of a request, or inside it the callback of an `McpServer`'s tool. */
type Layer = 'handler' | 'tool';

export interface WatchFinder {
  /** `context` is a layer's last argument. */
  watchOf(context: unknown): HandlerWatch | undefined;
}

let finishedHandlers = 0;

/** The SDK's error for each result that failed its output schema. */
export const outputErrors = new WeakMap<object, unknown>();

/**
 * What happened to a request inside the SDK, before errors were flattened into a reply.
 * Listening to a promise has a cost, so the layers' promises are only stored until `follow` is called.
 */
export class HandlerWatch implements HandlerFacts, WatchFinder {
  /** The request's abort signal, which is the one object that reaches a tool's callback unchanged. */
  signal: object | undefined;
  entered = false;
  returned: unknown;
  thrown: HandlerFacts['thrown'];
  /** When the handler finished, as a serial number. It pairs replies with requests that share an id. */
  finished = Infinity;
  #onUnanswerable: ((error: unknown) => void) | undefined;
  #onReturned: ((result: unknown) => void) | undefined;
  #following = false;
  #handler: unknown;
  #tool: unknown;

  /**
   * Wraps a layer, whose caller gets the very value, promise or error. It adds one stack frame, whose name marks it
   * as ours.
   */
  static around(layer: Layer, work: Handler, finder: WatchFinder): Handler {
    return function mcpInstrumentLayer(this: unknown, ...args) {
      const watch = finder.watchOf(args[args.length - 1]);
      if (!watch) return work.apply(this, args);
      if (layer === 'tool') watch.entered = true;
      let value;
      try {
        value = work.apply(this, args);
      } catch (error) {
        watch.#threw(layer, error, true);
        throw error;
      }
      if (watch.#following) watch.#listen(layer, value);
      else if (layer === 'tool') watch.#tool = value;
      else watch.#handler = value;
      return value;
    };
  }

  /** Notes the request's abort signal, by which its tool's callback is matched to this watch later. */
  watchOf(context: unknown): this {
    this.signal = signalOf(context);
    return this;
  }

  get outputError(): unknown {
    return outputErrors.get(this.returned as object);
  }

  /** Starts to listen to the layers' promises. Of a layer that has ended, the outcome is known one microtask later. */
  follow(): void {
    if (this.#following) return;
    this.#following = true;
    if (this.entered) this.#listen('tool', this.#tool);
    if (this.#handler) this.#listen('handler', this.#handler);
  }

  whenReturned(callback: (result: unknown) => void): void {
    this.#onReturned = callback;
    this.follow();
  }

  /** Calls back if the handler throws `null` or `undefined`, to which the SDKs send no reply. */
  whenUnanswerable(callback: (error: unknown) => void): void {
    this.#onUnanswerable = callback;
    this.follow();
  }

  #listen(layer: Layer, value: unknown): void {
    const returned = (result: unknown) => {
      if (layer === 'tool') {
        this.returned = result;
        return;
      }
      this.finished = finishedHandlers++;
      this.#onReturned?.(result);
    };
    if (value instanceof Promise) value.then(returned, (error: unknown) => this.#threw(layer, error, false));
    else returned(value);
  }

  #threw(by: Layer, error: unknown, early: boolean): void {
    this.thrown ??= { error, by, early };
    if (by === 'tool') return;
    this.finished = finishedHandlers++;
    if (error === undefined || error === null) this.#onUnanswerable?.(this.thrown.error);
  }
}
