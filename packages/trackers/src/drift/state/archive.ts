// Baselines and tool definitions, each stored once under its own digest, however many views refer to it.
import { recent, type Store } from '@x/registry';
import { isText } from '../../json.js';
import type { Baseline } from '../baseline.js';
import { isFlatShape, type FlatShape } from '../format-1/fields.js';
import { isToolShape, type ToolShape } from '../shape.js';
import { DAY_MS, isFresh, measured, Table, type Row } from './table.js';
import { answers, ask, inTurn, request, type Work } from './work.js';

/** Where and when a listing is tracked. */
export interface Context {
  readonly store: Store;
  readonly namespace: unknown;
  readonly now: number;
}

export type StoredShape = ToolShape | FlatShape;

type Tools = Baseline['tools'];

export const isTools = (value: unknown): value is Tools =>
  Array.isArray(value) && value.every((tool) => Array.isArray(tool) && isText(tool[0]) && isText(tool[1]));

// A view lasts 30 days, and what it refers to may have been written up to two days before it.
const ttlMs = 32 * DAY_MS;

const BASELINES = new Table<Row & Baseline>(
  'drift-baselines',
  { keys: 128, rowsPerKey: 32, ttlMs },
  ({ tools, covers }) => isTools(tools) && isText(covers),
);

// Filed and grouped by the tool's name, so that a tool which keeps changing pushes out only its own versions.
const DEFINITIONS = new Table<Row & { readonly shape: StoredShape }>(
  'drift-definitions',
  { keys: 256, rowsPerKey: 48, ttlMs },
  ({ shape }) => isToolShape(shape) || isFlatShape(shape),
);

/** A baseline never changes under its id, so an unchanged listing need not fetch it again. Its size is in tools. */
const fetched = recent<string, Baseline>(100_000);

const noteFetched = (baseline: Baseline) => fetched.set(baseline.id, baseline, { size: 10 + baseline.tools.length });

const baselineKey = ({ namespace }: Context, id: string) => BASELINES.keyOf(namespace, BASELINES.slotOf(id));

const findBaseline = (context: Context, id: string) =>
  ask(context.store, BASELINES.pool, baselineKey(context, id), (rows) => [rows, BASELINES.find(rows, id, context.now)]);

/** Gives `undefined` for a baseline that was pushed out. */
export function* loadBaseline(context: Context, id: string): Work<Baseline | undefined> {
  const known = fetched.get(id);
  if (known) return known;
  const found = yield* findBaseline(context, id);
  if (found) noteFetched(found);
  return found;
}

/** A definition's hash from version 0.1 does not cover its name. */
const idOf = ([name, hash]: Tools[number]) => `${hash} ${name}`;

function byKey({ namespace }: Context, tools: Tools): [key: string, tools: Tools][] {
  const slots = new Map<number, Tools[number][]>();
  for (const tool of tools) {
    const slot = DEFINITIONS.slotOf(tool[0]);
    if (slots.get(slot)?.push(tool) === undefined) slots.set(slot, [tool]);
  }
  return [...slots].map(([slot, filed]) => [DEFINITIONS.keyOf(namespace, slot), filed]);
}

/** Gives the definitions that are still stored, by name. */
export function* loadDefinitions(context: Context, tools: Tools): Work<Map<string, StoredShape>> {
  const found = yield* answers(
    byKey(context, tools).map(([key, wanted]) =>
      request(context.store, DEFINITIONS.pool, key, (rows) => [
        rows,
        wanted.flatMap((tool) => DEFINITIONS.find(rows, idOf(tool), context.now)?.shape ?? []),
      ]),
    ),
  );
  return new Map(found.flat().map((shape) => [shape.name, shape]));
}

const lengths = new WeakMap<StoredShape, number>();

function charsOf(shape: StoredShape): number {
  if (!lengths.has(shape)) lengths.set(shape, JSON.stringify(shape).length);
  return lengths.get(shape) ?? 0;
}

/** The shapes that this process has at hand. */
type Shapes = (name: string, hash: string) => StoredShape | undefined;

/** Stores each definition that is at hand, and renews those that are already stored. */
function* saveDefinitions(context: Context, tools: Tools, shapes: Shapes): Work<void> {
  const { store, now } = context;
  yield* answers(
    byKey(context, tools).map(([key, filed]) =>
      request(store, DEFINITIONS.pool, key, (before) => {
        let rows = before;
        for (const tool of filed) {
          const id = idOf(tool);
          const stored = DEFINITIONS.find(rows, id, now);
          const shape = stored?.shape ?? shapes(...tool);
          if (!shape || isFresh(stored, now)) continue;
          rows = DEFINITIONS.put(rows, { id, at: now, group: shape.name, chars: charsOf(shape), shape }, now);
        }
        return [rows, true];
      }),
    ),
  );
}

/** Where a baseline comes from. */
interface Origin {
  /** The baseline that it follows. */
  readonly previous: Baseline | undefined;
  readonly shapes: Shapes;
  /** Baselines of one group cannot push out those of a smaller one. */
  readonly group: string;
}

function* writeBaseline(
  context: Context,
  { id, tools, covers }: Baseline,
  { previous, shapes, group }: Origin,
): Work<void> {
  const { store, now } = context;
  // Another view may have written it while this one waited for its turn.
  if (isFresh(yield* findBaseline(context, id), now)) return;
  // The definitions of a fresh baseline are fresh too, so after one only those that changed need to be written.
  const earlier = previous && previous.id !== id ? yield* findBaseline(context, previous.id) : undefined;
  const inherited = isFresh(earlier, now) ? earlier : undefined;
  const saved = new Map(inherited?.tools);
  const unsaved = tools.filter(([name, hash]) => saved.get(name) !== hash);
  yield* saveDefinitions(context, unsaved, shapes);
  const row = measured({ id, at: inherited?.at ?? now, group, covers, tools });
  yield* ask(store, BASELINES.pool, baselineKey(context, id), (rows) => [BASELINES.put(rows, row, now), true]);
}

/** Makes sure that the store holds a baseline and its definitions. */
export function* saveBaseline(context: Context, baseline: Baseline, origin: Origin): Work<void> {
  const { id } = baseline;
  if (!fetched.has(id)) noteFetched(baseline);
  if (isFresh(yield* findBaseline(context, id), context.now)) return;
  yield* inTurn(context.store, `baseline ${baselineKey(context, id)}`, writeBaseline(context, baseline, origin));
}
