import { digest } from '@x/registry';
import { isText, type JsonObject } from '../../json.js';
import type { Context } from './archive.js';
import { DAY_MS, Table, type Row } from './table.js';
import { ask, type Work } from './work.js';

interface ViewRow extends Row {
  /** The id of its baseline. */
  readonly baseline: string;
}

const limits = { rowsPerKey: 32, ttlMs: 30 * DAY_MS };
const hasBaseline = ({ baseline }: JsonObject) => isText(baseline);

// Apart, because an anonymous client can make up any number of views by what it says it can do.
const USER_VIEWS = new Table<ViewRow>('drift-user-views', { keys: 64, ...limits }, hasBaseline);
const ANONYMOUS_VIEWS = new Table<ViewRow>('drift-anonymous-views', { keys: 16, ...limits }, hasBaseline);

/** One view's pointer to its baseline. */
export class View {
  /** A digest of the namespace and the view. */
  readonly id: string;
  readonly #context: Context;
  readonly #table: Table<ViewRow>;
  readonly #key: string;

  constructor(context: Context, view: unknown, signedIn: boolean) {
    this.id = digest(context.namespace, view);
    this.#context = context;
    this.#table = signedIn ? USER_VIEWS : ANONYMOUS_VIEWS;
    this.#key = this.#table.keyOf(context.namespace, this.#table.slotOf(this.id));
  }

  read(): Work<ViewRow | undefined> {
    const { store, now } = this.#context;
    return ask(store, this.#table.pool, this.#key, (rows) => [rows, this.#table.find(rows, this.id, now)]);
  }

  *pointTo(baseline: string): Work<void> {
    const { store, now } = this.#context;
    const row = { id: this.id, at: now, baseline };
    yield* ask(store, this.#table.pool, this.#key, (rows) => [this.#table.put(rows, row, now), true]);
  }
}
