// One server spells a tool in two ways: the modern protocol has no `execution`, and the legacy one allows only an
// object as output.
import type { NamedDefinition } from '../drift/listing.js';
import { isObject, isText } from '../json.js';

/** Keeps a hostile schema from overflowing the stack. No real one is this deep. */
const MAX_DEPTH = 256;

/** Points a schema's references to its new place under `result`. Below an `$id` they are relative to that, and stay. */
function withMovedRefs(node: unknown, depth: number): unknown {
  if (depth > MAX_DEPTH) return node;
  if (Array.isArray(node)) return node.map((item) => withMovedRefs(item, depth + 1));
  if (!isObject(node) || (isText(node.$id) && !node.$id.startsWith('#'))) return node;
  const moved = (key: string, value: unknown) =>
    key === '$ref' && isText(value)
      ? value.replace(/^#(?=\/|$)/, '#/properties/result')
      : withMovedRefs(value, depth + 1);
  return Object.fromEntries(Object.entries(node).map(([key, value]) => [key, moved(key, value)]));
}

/** A definition in a form that is the same in both eras. Other outputs are wrapped as the SDK does for legacy clients. */
export function eraNeutral(tool: NamedDefinition): NamedDefinition {
  const { outputSchema: output } = tool;
  const outputSchema =
    isObject(output) && output.type !== 'object'
      ? { type: 'object', properties: { result: withMovedRefs(output, 0) }, required: ['result'] }
      : output;
  return { ...tool, outputSchema, execution: undefined };
}
