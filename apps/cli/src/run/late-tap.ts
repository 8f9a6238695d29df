import type { Observation } from '../observe/observation.js';
import type { StdioTap } from './stdio-tap.js';

/** Loading starts when the handshake has been quiet this long, and at the latest at one of the other limits. */
const LULL_MS = 50;
const LATEST_MS = 1000;
/** The latest start after the server's first output. It leaves time to load, and to journal that reply within a second. */
const LATEST_AFTER_REPLY_MS = 250;
const MAX_EARLY_BYTES = 256 * 1024;

type Step = (tap: StdioTap) => void;

interface Loaded {
  readonly observation: Observation;
  readonly tap: StdioTap | undefined;
}

/**
 * Stands in for the tap until the library has loaded. Loading stalls forwarding for longer than a small server takes to
 * start, so it waits until the client has had its first answers. What passed meanwhile is then read, with its own times.
 */
export class LateTap {
  readonly #load: () => Promise<Loaded>;
  readonly #latest = setTimeout(() => this.#loadUnasked(), LATEST_MS);
  #lull: NodeJS.Timeout | undefined;
  #early: { readonly step: Step; readonly bytes: number; readonly at: number }[] | undefined = [];
  #earlyBytes = 0;
  #loading: Promise<Observation> | undefined;
  #loaded: Loaded | undefined;

  constructor(load: () => Promise<Loaded>) {
    this.#load = load;
  }

  /** Has the tap take a step soon. `bytes` is how much the step keeps in memory until then. */
  look(step: Step, bytes = 0, at = performance.now()): void {
    const { observation, tap } = this.#loaded ?? {};
    if (tap) observation?.later(() => step(tap), bytes, at);
    if (!this.#early) return;
    this.#early.push({ step, bytes, at });
    this.#lull?.refresh();
    if ((this.#earlyBytes += bytes) > MAX_EARLY_BYTES) this.#loadUnasked();
  }

  /** Called at the server's first output. */
  serverSpoke(): void {
    this.#lull = setTimeout(() => this.#loadUnasked(), LULL_MS);
    setTimeout(() => this.#loadUnasked(), LATEST_AFTER_REPLY_MS);
  }

  /** Loads now, if that has not begun. If it fails, nothing more is kept, and forwarding goes on. */
  load(): Promise<Observation> {
    clearTimeout(this.#latest);
    return (this.#loading ??= this.#load()
      .then((loaded) => {
        const early = this.#early ?? [];
        [this.#loaded, this.#early] = [loaded, undefined];
        for (const { step, bytes, at } of early) this.look(step, bytes, at);
        return loaded.observation;
      })
      .finally(() => (this.#early = undefined)));
  }

  /** Whoever ends the run asks for the result, and reports a failure. */
  #loadUnasked(): void {
    this.load().catch(() => undefined);
  }
}
