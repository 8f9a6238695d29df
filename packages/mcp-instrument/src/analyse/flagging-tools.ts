// A tool that sets `isError` itself has no need to hide a failure in a success, so its results are not suspected.
import { detach } from '@x/registry';
import type { Failure } from '../record.js';
import type { Ending } from '../tap/wire/exchange.js';
import { FAILURES } from '../tap/wire/failure-kinds.js';
import { wasCaught } from './reply-text.js';

const MAX_TOOLS = 2000;

/** The tools of one server that have been seen to flag their own failures. */
export class FlaggingTools {
  #names: Set<string> | undefined;

  learn(name: string, { kind, identity }: Failure, { result, entered }: Ending): void {
    if (kind !== FAILURES.returned || !result?.isError) return;
    // A framework flags the arguments that it refuses and what a tool throws, which says nothing of the tool's own habits.
    if (!entered && (identity?.category === 'validation' || wasCaught(result))) return;
    this.#names ??= new Set();
    if (!this.#names.has(name) && this.#names.size < MAX_TOOLS) this.#names.add(detach(name));
  }

  has(name: string): boolean {
    return this.#names?.has(name) ?? false;
  }
}
