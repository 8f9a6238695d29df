import type { Handler } from './sdk.js';

/** The handler of a request, or inside it the callback of an `McpServer`'s tool. */
type Layer = 'handler' | 'tool';

let finishedHandlers = 0;

/**
 * What happened to a request inside the SDK, before errors were flattened into a reply.
 * Each promise costs, so the layers' promises are only kept until `watch` asks how they end.
 */
export class Insight {
  /** The request's abort signal, which is the one object that reaches a tool's callback unchanged. */
  signal: object | undefined;
  /** An `McpServer` got as far as the tool's own callback. */
  entered = false;
  /** What that callback returned. */
  returned: unknown;
  /** The innermost error. It is `early` if it was thrown in place of a promise. */
  thrown: { readonly error: unknown; readonly by: Layer; readonly early: boolean } | undefined;
  /** When the handler finished, as a serial number. It pairs replies with requests that share an id. */
  finished = Infinity;
  /** Called when the handler throws `null` or `undefined`, to which the SDKs send no reply. */
  onUnanswerable: (() => void) | undefined;
  #watching = false;
  #handler: unknown;
  #tool: unknown;

  /**
   * Wraps a layer, whose caller gets the very value, promise or error. It adds one stack frame, whose name marks it
   * as ours. `insightOf` is given the layer's last argument, which is the request's context.
   */
  static around(layer: Layer, work: Handler, insightOf: (context: unknown) => Insight | undefined): Handler {
    return function mcpInstrumentLayer(this: unknown, ...args) {
      const insight = insightOf(args[args.length - 1]);
      if (!insight) return work.apply(this, args);
      if (layer === 'tool') insight.entered = true;
      let value;
      try {
        value = work.apply(this, args);
      } catch (error) {
        insight.#threw(layer, error, true);
        throw error;
      }
      if (insight.#watching) insight.#follow(layer, value);
      else if (layer === 'tool') insight.#tool = value;
      else insight.#handler = value;
      return value;
    };
  }

  /** Fills in the rest: for a layer that has ended, within one microtask. */
  watch(): void {
    if (this.#watching) return;
    this.#watching = true;
    if (this.entered) this.#follow('tool', this.#tool);
    if (this.#handler) this.#follow('handler', this.#handler);
  }

  #follow(layer: Layer, value: unknown): void {
    const returned = (result: unknown) => {
      if (layer === 'tool') this.returned = result;
      else this.finished = finishedHandlers++;
    };
    if (value instanceof Promise) value.then(returned, (error: unknown) => this.#threw(layer, error, false));
    else returned(value);
  }

  #threw(by: Layer, error: unknown, early: boolean): void {
    this.thrown ??= { error, by, early };
    if (by === 'tool') return;
    this.finished = finishedHandlers++;
    if (error === undefined || error === null) this.onUnanswerable?.();
  }
}
