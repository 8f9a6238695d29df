// A runtime without a process gives no notice of its end.
import type * as node from '../exit.js';

export const listenForExit: typeof node.listenForExit = () => undefined;
export const atExit: typeof node.atExit = () => undefined;
export const cancelAtExit: typeof node.cancelAtExit = () => undefined;
export const sendWaitingWork: typeof node.sendWaitingWork = () => undefined;
