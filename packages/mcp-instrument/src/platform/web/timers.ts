import type * as node from '../timers.js';

export const nextTurn: typeof node.nextTurn = () => new Promise((resolve) => setTimeout(resolve, 0));

/** A Worker runs nothing between requests, and a timer dies with the request that set it. `flush()` does such work. */
export const inBackground: typeof node.inBackground = () => () => undefined;

export const withoutHolding: typeof node.withoutHolding = (timer) => timer;
