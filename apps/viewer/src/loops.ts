import type { Call } from './contract.js';

/** A run of calls that the product reported as a loop. */
export interface Loop {
  readonly message: string;
  /** The ids of its calls, the newest first. */
  readonly ids: readonly number[];
}

/** The loops among one caller's calls, which come newest first. A loop is reported on its last call so far, with its length. */
export function loopsIn(calls: readonly Call[]): Loop[] {
  const loops: Loop[] = [];
  const taken = new Set<number>();
  calls.forEach(({ server, findings = [] }, index) => {
    for (const { kind, tool, tools, length, message, failure } of findings) {
      if (kind !== 'loop') continue;
      const names: unknown[] = Array.isArray(tools) ? tools : [tool];
      const fingerprint = (failure as { fingerprint?: string } | undefined)?.fingerprint;
      const ids = calls
        .slice(index)
        .filter(
          (call) =>
            call.type === 'request' &&
            call.server === server &&
            names.includes(call.tool) &&
            (!fingerprint || call.failure?.fingerprint === fingerprint),
        )
        .slice(0, Number(length))
        .map(({ id }) => id);
      // A loop that goes on is reported again, and its latest report covers the earlier ones.
      if (ids.every((id) => taken.has(id))) continue;
      for (const id of ids) taken.add(id);
      loops.push({ message, ids });
    }
  });
  return loops;
}
