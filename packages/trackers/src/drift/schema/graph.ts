// A schema in a normal form that holds only field names, numbers and digests, so that it may be stored.
import { isArrayOf, isNumber, isObject, isText } from '../../json.js';
import { giveUpIf, MAX_DEPTH } from './budget.js';

/** JSON's types. An integer is a number that is a multiple of 1. */
export const TYPES = ['null', 'boolean', 'number', 'string', 'array', 'object'] as const;
export type JsonType = (typeof TYPES)[number];

/** One value of an enum: a number for a number, boolean or null, and `size:digest` for anything else. */
export type Member = number | string;

/** What one alternative of a schema demands of a value. */
export interface Rules {
  readonly type: JsonType;
  /** The key in `Graph.enums` of the allowed values, if they are listed. */
  readonly enum?: string | undefined;
  /** Inclusive bounds of a number, or of the size of a string, array or object. */
  readonly min?: number | undefined;
  readonly max?: number | undefined;
  readonly multipleOf?: readonly number[] | undefined;
  /** Demands that can only be told equal or not, such as a pattern. Each is a format's name or a digest. */
  readonly checks?: readonly string[] | undefined;
  /** The options of a format, where the schema spells them out. */
  readonly formatOptions?: readonly string[] | undefined;
  /** The path segments of the required fields. */
  readonly required?: readonly string[] | undefined;
  /** The object is a map, so callers use keys that the schema does not name. */
  readonly isMap?: true | undefined;
}

/** What a schema says of one place in a value, apart from what is valid there. Both are digests. */
export interface Notes {
  readonly description?: string | undefined;
  readonly rest?: string | undefined;
}

/**
 * A place, whose edges lead to its alternatives, or an alternative, whose edges lead to the places inside it.
 * An edge is a path segment, which is empty from a place, and the index of a node.
 */
export interface Node {
  readonly label: Notes | Rules;
  readonly edges: readonly (readonly [segment: string, node: number])[];
}

export interface Graph {
  readonly nodes: readonly Node[];
  /** The index of the outermost place. */
  readonly root: number;
  readonly enums: Readonly<Record<string, readonly Member[]>>;
}

export const isRules = (label: Node['label']): label is Rules => 'type' in label;

export const sortedSet = (items: Iterable<string>): string[] => [...new Set(items)].sort();

/**
 * Merges the nodes that mean the same, and numbers the rest by their content. The result does not depend on how a
 * schema was laid out, even if it is recursive. `indexes` gives each node's new index.
 */
export function minimise(nodes: readonly Node[]): { nodes: Node[]; indexes: number[] } {
  let { ranks: indexes, count } = rank(nodes.map(({ label }) => JSON.stringify(label)));
  // Each round tells apart the nodes whose edges lead to nodes that are already told apart.
  for (let round = 0, before = 0; count > before; round++) {
    giveUpIf(round > 2 * MAX_DEPTH);
    before = count;
    const known = indexes;
    ({ ranks: indexes, count } = rank(nodes.map((node, at) => `${known[at] ?? 0} ${edgeKeys(node, known).join()}`)));
  }
  const merged = new Array<Node>(count);
  for (const [at, { label, edges }] of nodes.entries()) {
    merged[indexes[at] ?? 0] ??= { label, edges: renumber(edges, indexes) };
  }
  return { nodes: merged, indexes };
}

const edgeKeys = ({ edges }: Node, indexes: readonly number[]) =>
  sortedSet(edges.map(([segment, node]) => `${segment}>${indexes[node] ?? 0}`));

function renumber(edges: Node['edges'], indexes: readonly number[]): Node['edges'] {
  const moved = edges.map(([segment, node]) => [segment, indexes[node] ?? 0] as const);
  return [...new Map(moved.map((edge) => [edge.join('>'), edge]))]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, e]) => e);
}

function rank(keys: readonly string[]): { ranks: number[]; count: number } {
  const order = new Map(sortedSet(keys).map((key, at) => [key, at]));
  return { ranks: keys.map((key) => order.get(key) ?? 0), count: order.size };
}

/** Tells a graph from a corrupt value that was read from a store. */
export function isGraph(value: unknown): value is Graph {
  if (!isObject(value) || !Array.isArray(value.nodes) || !isObject(value.enums)) return false;
  const { nodes, root, enums } = value;
  const isIndex = (index: unknown) => isNumber(index) && index in nodes;
  const isEdge = (edge: unknown) => Array.isArray(edge) && isText(edge[0]) && isIndex(edge[1]);
  const isLabel = (label: unknown) =>
    isObject(label) &&
    [label.checks, label.formatOptions, label.required].every(
      (list) => list === undefined || isArrayOf(list, isText),
    ) &&
    (label.multipleOf === undefined || isArrayOf(label.multipleOf, isNumber));
  const isNode = (node: unknown) =>
    isObject(node) && isLabel(node.label) && Array.isArray(node.edges) && node.edges.every(isEdge);
  return isIndex(root) && nodes.every(isNode) && Object.values(enums).every(Array.isArray);
}
