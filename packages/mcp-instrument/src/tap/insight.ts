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

  /** Runs a layer. Its caller gets the very value, promise or error. The name marks the stack frame as ours. */
  mcpInstrumentRun(layer: Layer, work: Handler, self: unknown, args: unknown[]): unknown {
    if (layer === 'tool') this.entered = true;
    let value;
    try {
      value = work.apply(self, args);
    } catch (error) {
      this.#threw(layer, error, true);
      throw error;
    }
    if (this.#watching) this.#follow(layer, value);
    else if (layer === 'tool') this.#tool = value;
    else this.#handler = value;
    return value;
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
