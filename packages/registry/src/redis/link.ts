import { ADD } from './scripts.js';

/** An `ioredis`, `iovalkey` or `redis` client, of which only `eval` is used. */
export interface RedisClient {
  eval(...args: never[]): unknown;
}

type Eval = (script: string, key: string, args: string[]) => Promise<unknown>;

// Patience is counted in ticks, not by the clock, so that a stalled event loop is not blamed on the server.
const TICK_MS = 100;
const PATIENCE_TICKS = 5;
const PROBE_EVERY_MS = 500;

function evalOf(client: RedisClient): Eval {
  const untyped = client as { eval(...args: unknown[]): Promise<unknown> };
  return 'defineCommand' in client
    ? async (script, key, args) => untyped.eval(script, 1, key, ...args)
    : async (script, key, args) => untyped.eval(script, { keys: [key], arguments: args });
}

/** A connection that gives up on a slow or dead server, sends it nothing but one probe at a time, and comes back. */
export class Link {
  #down = false;
  #ticks = 0;
  #watchdog: NodeJS.Timeout | undefined;
  readonly #inFlight = new Set<{ tick: number; reject: (reason: Error) => void }>();
  readonly #eval: Eval;
  readonly #probeKey: string;

  constructor(client: RedisClient, probeKey: string) {
    this.#eval = evalOf(client);
    this.#probeKey = probeKey;
  }

  get down(): boolean {
    return this.#down;
  }

  /** Runs a script. Rejects at once while the link is down. */
  run(script: string, key: string, ...args: string[]): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (this.#down) throw new Error('The store is down.');
      const command = { tick: this.#ticks, reject };
      this.#inFlight.add(command);
      this.#watchdog ??= setInterval(() => this.#tick(), TICK_MS).unref();
      this.#eval(script, key, args).then(
        (reply) => {
          this.#inFlight.delete(command);
          resolve(reply);
        },
        () => {
          if (this.#inFlight.has(command)) this.#giveUp();
        },
      );
    });
  }

  /** Fails everything in flight and stays down until a probe succeeds. */
  #giveUp(): void {
    this.#down = true;
    const reason = new Error('The store is down.');
    for (const command of this.#inFlight) command.reject(reason);
    this.#inFlight.clear();
    this.#probeLater();
  }

  #tick(): void {
    this.#ticks++;
    const [oldest] = this.#inFlight;
    if (!oldest) {
      clearInterval(this.#watchdog);
      this.#watchdog = undefined;
    } else if (this.#ticks - oldest.tick > PATIENCE_TICKS) {
      this.#giveUp();
    }
  }

  // The probe writes, so that a read-only or full server does not pass for a working one.
  #probeLater(): void {
    setTimeout(() => {
      const sentAt = performance.now();
      this.#eval(ADD, this.#probeKey, ['1', '1000']).then(
        () => {
          if (performance.now() - sentAt < TICK_MS * PATIENCE_TICKS) this.#down = false;
          else this.#probeLater();
        },
        () => this.#probeLater(),
      );
    }, PROBE_EVERY_MS).unref();
  }
}
