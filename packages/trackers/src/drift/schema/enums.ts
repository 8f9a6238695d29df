import { digestJson } from '../../json-digest.js';
import { isText, type JsonObject } from '../../json.js';
import type { Budget } from './budget.js';
import type { JsonType, Member } from './graph.js';

function typeOf(value: unknown): string {
  if (value === null) return 'null';
  return Array.isArray(value) ? 'array' : typeof value;
}

/** The size lets an enum be compared with a limit on length, without its text. */
function memberOf(value: unknown): Member {
  if (isText(value)) return `${Array.from(value).length}:${digestJson(value)}`;
  return typeof value === 'object' && value ? `${Object.keys(value).length}:${digestJson(value)}` : Number(value);
}

/** The number that a bound applies to. */
export const sizeOf = (member: Member): number => (isText(member) ? parseInt(member) : member);

/** These types have so few values that they are always listed. */
const ALL_VALUES: Partial<Record<JsonType, readonly unknown[]>> = { null: [null], boolean: [false, true] };

/** The enums of one schema. Each is read and kept once, however many fields refer to it. */
export class Enums {
  readonly byKey: Record<string, readonly Member[]> = {};
  readonly #keys = new Map<unknown, Partial<Record<JsonType, string>>>();
  readonly #budget: Budget;

  constructor(budget: Budget) {
    this.#budget = budget;
  }

  /** The key of the values of one type that all of `schemas` list, or `undefined` if none of them lists any. */
  keyOf(type: JsonType, schemas: readonly JsonObject[]): string | undefined {
    const keys = new Set<string>();
    for (const schema of schemas) {
      if (Array.isArray(schema.enum)) keys.add(this.#read(type, schema.enum));
      if (schema.const !== undefined) keys.add(this.#read(type, [schema.const]));
    }
    const [first, ...others] = keys;
    if (first === undefined) return ALL_VALUES[type] && this.#read(type, ALL_VALUES[type]);
    return others.reduce((a, b) => this.#intersect(a, b), first);
  }

  #read(type: JsonType, values: readonly unknown[]): string {
    const keys = this.#keys.get(values) ?? {};
    this.#keys.set(values, keys);
    return (keys[type] ??= this.#keep(values.filter((value) => typeOf(value) === type).map(memberOf)));
  }

  #intersect(a: string, b: string): string {
    const [first = [], second = []] = [this.byKey[a], this.byKey[b]];
    this.#budget.spend(first.length + second.length);
    const allowed = new Set(second);
    return this.#keep(first.filter((member) => allowed.has(member)));
  }

  #keep(members: readonly Member[]): string {
    const sorted = [...new Set(members)].sort();
    const key = sorted.length > 0 ? digestJson(sorted.join()) : NO_VALUES;
    if (key !== NO_VALUES) this.byKey[key] = sorted;
    return key;
  }
}

/** The key of an enum that is empty. */
export const NO_VALUES = '';
