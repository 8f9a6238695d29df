// A table spreads its rows over a fixed number of keys, so nothing that clients send can add keys to a store.
import { digest, type StatePool } from '@x/registry';
import { isArrayOf, isNumber, isObject, isText, type JsonObject } from '../../json.js';

export const DAY_MS = 86_400_000;

export interface Row {
  readonly id: string;
  /** When it was last written. A row in use is written again once a day, so that reading it is one command. */
  readonly at: number;
  /** A full key takes the room for a new row from its largest group. */
  readonly group?: string;
  /** Its length as JSON, where rows can be large. */
  readonly chars?: number;
}

interface Limits {
  readonly keys: number;
  readonly rowsPerKey: number;
  readonly ttlMs: number;
}

const MAX_CHARS_PER_KEY = 500_000;
/** In memory, the tables of this many servers or clients fit under one instance key. */
const NAMESPACES = 100;

export const isFresh = (row: Pick<Row, 'at'> | undefined, now: number): boolean =>
  row !== undefined && now - row.at < DAY_MS;

export const measured = <Fields extends object>(row: Fields): Fields & { chars: number } => ({
  ...row,
  chars: JSON.stringify(row).length,
});

export class Table<R extends Row> {
  readonly pool: StatePool<readonly R[]>;
  readonly #limits: Limits;

  constructor(name: string, limits: Limits, hasFields: (row: JsonObject) => boolean) {
    const isRow = (row: unknown): row is R => isObject(row) && isText(row.id) && isNumber(row.at) && hasFields(row);
    const { keys, ttlMs } = (this.#limits = limits);
    this.pool = { name, maxKeys: keys * NAMESPACES, ttlMs, liveMs: 0, isState: (rows) => isArrayOf(rows, isRow) };
  }

  /** Which of the table's keys holds the rows that are filed under `name`. This is FNV-1a, and part of the format. */
  slotOf(name: string): number {
    let hash = 0x811c9dc5;
    for (let at = 0; at < name.length; at++) hash = Math.imul(hash ^ name.charCodeAt(at), 0x01000193);
    return (hash >>> 8) % this.#limits.keys;
  }

  keyOf(namespace: unknown, slot: number): string {
    return digest(namespace, slot);
  }

  find(rows: readonly R[] | undefined, id: string, now: number): R | undefined {
    return rows?.find((row) => row.id === id && now - row.at < this.#limits.ttlMs);
  }

  /** Adds a row, or replaces the one with its id. */
  put(rows: readonly R[] | undefined, row: R, now: number): readonly R[] {
    const kept = rows?.filter(({ at }) => now - at < this.#limits.ttlMs) ?? [];
    const index = kept.findIndex(({ id }) => id === row.id);
    kept[index < 0 ? kept.length : index] = row;
    const isOverfull = () =>
      kept.length > this.#limits.rowsPerKey || kept.reduce((sum, { chars = 0 }) => sum + chars, 0) > MAX_CHARS_PER_KEY;
    while (kept.length > 2 && isOverfull())
      kept.splice(kept.indexOf(nextToGo(kept.filter((other) => other !== row))), 1);
    return kept;
  }
}

/** The middle row of the largest group. No flood of new rows reaches the older half, while the newer half takes turns. */
function nextToGo<R extends Row>(rows: readonly R[]): R {
  const groups = rows.map(({ group }) => rows.filter((row) => row.group === group));
  const largest = groups.reduce((a, b) => (b.length > a.length ? b : a));
  return largest[largest.length >> 1] as R;
}
