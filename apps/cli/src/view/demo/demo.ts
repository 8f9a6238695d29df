import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Session } from './session.js';

const PRODUCTS = ['lamp', 'kettle', 'desk', 'rug', 'mirror', 'stool', 'clock'];
const CITIES = ['Oslo', 'Lima', 'Pune', 'Kobe', 'Accra'];
const OPENING_ROUNDS = 6;
const MOST_PAUSE_MS = 500;

/** Plays an incident through `run`, into a journal of its own, and then keeps some traffic going. */
export class Demo {
  readonly #folder = mkdtempSync(join(tmpdir(), 'mcp-instrument-demo-'));
  readonly journal = join(this.#folder, 'journal');
  readonly #options = join(this.#folder, 'options.json');
  readonly #programs: string;
  #session: Session | undefined;
  #stopped = false;
  #round = 0;

  /** `programs` is the folder of the built command. */
  constructor(programs: string) {
    this.#programs = programs;
    writeFileSync(this.#options, JSON.stringify({ capture: { caller: true } }));
    process.on('exit', () => rmSync(this.#folder, { recursive: true, force: true }));
  }

  /** Resolves once the incident has happened. */
  async play(): Promise<void> {
    const before = await this.#deploy('1.4.0');
    await Promise.all([this.#work(before, OPENING_ROUNDS), this.#nightShift(before, 1)]);
    await before.close();
    if (this.#stopped) return;
    const after = await this.#deploy('1.5.0');
    await Promise.all([this.#work(after, OPENING_ROUNDS), this.#nightShift(after, 14)]);
    void this.#work(after, Infinity);
  }

  /** `run` writes its last entries as it ends, so it has to be gone before the folder is deleted. */
  async stop(): Promise<void> {
    this.#stopped = true;
    await this.#session?.close();
  }

  async #deploy(version: string): Promise<Session> {
    const node = (file: string) => [process.execPath, join(this.#programs, file)];
    const run = [...node('main.mjs'), 'run', '--journal', this.journal, '--config', this.#options];
    this.#session = new Session([...run, '--', ...node('demo-shop.mjs'), version]);
    await this.#session.greet();
    return this.#session;
  }

  async #nightShift(session: Session, repeats: number): Promise<void> {
    await session.call('night-shift', 'search_products', { query: 'best sellers' });
    await session.call('night-shift', 'check_stock', { sku: 'lamp-1' });
    for (let n = 0; n < repeats; n++) await session.call('night-shift', 'summarise', { topic: 'sales' });
    await session.call('night-shift', 'search_products', { query: 'returns' });
  }

  async #work(session: Session, rounds: number): Promise<void> {
    for (let done = 0; done < rounds && session.open; done++) {
      const n = ++this.#round;
      const shop = async (caller: string, index: number) => {
        const product = PRODUCTS[(n + index) % PRODUCTS.length] ?? '';
        await session.call(caller, 'search_products', { query: product });
        if (Math.random() < 0.7) await session.call(caller, 'check_stock', { sku: `${product}-${n}` });
        if (Math.random() < 0.3) await session.call(caller, 'reserve', { sku: `${product}-${n}` });
      };
      const sometimes = async (caller: string, tool: string, given: Record<string, string>) => {
        await session.call(caller, 'search_products', { query: `order ${n}` });
        await session.call(caller, tool, given);
      };
      await Promise.all([
        ...['shopper-ana', 'shopper-ben', 'shopper-chi'].map(shop),
        n % 5 < 2
          ? sometimes(`trip-${n}`, 'forecast', { city: CITIES[n % CITIES.length] ?? '' })
          : sometimes(`billing-${n}`, 'invoice', { order: String(1000 + n) }),
      ]);
      await sleep(Math.random() * MOST_PAUSE_MS);
    }
  }
}
