// A tool that sets `isError` itself has no need to hide a failure in a success, so its results are not suspected.
import { computeFingerprint } from '@x/fingerprint';
import { detach } from '@x/registry';
import type { Failure } from '../record.js';
import type { Ending } from '../tap/wire/exchange.js';
import { FAILURES } from '../tap/wire/failure-kinds.js';
import { wasCaught } from './reply-text.js';

const MAX_TOOLS = 2000;
const MAX_CAUSES = 16;

interface Habits {
  /** `probably` where only the reply was seen, which looks the same if the tool threw and its SDK set `isError`. */
  flags: 'no' | 'probably' | 'certainly';
  /** The `causeFingerprint`s of its unflagged failures. */
  readonly suspected: Set<string>;
}

/** How each tool of one server has been seen to report its failures. */
export class FlaggingTools {
  #tools: Map<string, Habits> | undefined;

  learn(name: string, { kind, identity }: Failure, { result, entered }: Ending): void {
    if (kind === FAILURES.unflagged && identity) {
      const suspected = this.#habitsOf(name)?.suspected;
      if (suspected && suspected.size < MAX_CAUSES) suspected.add(identity.causeFingerprint);
    }
    if (kind !== FAILURES.returned || !result?.isError) return;
    // A framework flags the arguments that it refuses and what a tool throws, which says nothing of the tool's own habits.
    if (identity?.category === 'validation' || wasCaught(result)) return;
    const habits = this.#habitsOf(name);
    if (habits) habits.flags = entered ? 'certainly' : 'probably';
  }

  /** Whether a result that reads as an error is taken for content. It is given as it would be with `isError`. */
  excuses(name: string, flagged: unknown, args: unknown): boolean {
    const habits = this.#tools?.get(name);
    if (!habits || habits.flags === 'no') return false;
    if (habits.flags === 'certainly' || habits.suspected.size === 0) return true;
    return !habits.suspected.has(computeFingerprint(flagged, { arguments: args }).causeFingerprint);
  }

  #habitsOf(name: string): Habits | undefined {
    const tools = (this.#tools ??= new Map<string, Habits>());
    if (!tools.has(name) && tools.size < MAX_TOOLS) tools.set(detach(name), { flags: 'no', suspected: new Set() });
    return tools.get(name);
  }
}
