import { recent } from '@x/registry';
import { isObject, isText, sameJson, type JsonObject } from '../json.js';
import { bareDrift, diffShapes, type Drift, type Version } from './diff.js';
import { shapeOf, type ToolShape } from './shape.js';

/** A longer name is no tool's or prompt's. */
const MAX_NAME_LENGTH = 256;

const MAX_VARIANTS = 4;
const MAX_REMEMBERED_CHARS = 24_000_000;
const MAX_DEFINITION_CHARS = 1_000_000;

interface Variant {
  readonly copy: unknown;
  readonly shape: ToolShape;
  readonly chars: number;
}

// Definitions rarely change, and comparing one with a private copy is far cheaper than reducing it again.
const remembered = recent<string, readonly Variant[]>(MAX_REMEMBERED_CHARS);

/** A definition that has a usable name. */
export type NamedDefinition = JsonObject & { readonly name: string };

export const isNamed = (tool: unknown): tool is NamedDefinition =>
  isObject(tool) && isText(tool.name) && tool.name.length <= MAX_NAME_LENGTH;

function rememberedShape(tool: NamedDefinition): ToolShape {
  const variants = remembered.get(tool.name) ?? [];
  for (const known of variants) if (sameJson(tool, known.copy)) return known.shape;
  const shape = shapeOf(tool.name, tool);
  let text;
  try {
    text = JSON.stringify(tool);
  } catch {
    return shape; // Cyclic, or too deep to copy.
  }
  const chars = text.length + JSON.stringify(shape).length;
  if (chars > MAX_DEFINITION_CHARS) return shape;
  const kept = [{ copy: JSON.parse(text) as unknown, shape, chars }, ...variants.slice(0, MAX_VARIANTS - 1)];
  remembered.set(shape.name, kept, { size: kept.reduce((sum, variant) => sum + variant.chars, 0) });
  return shape;
}

/** The shapes of the tools in a `tools/list` reply. Of two with one name, the first counts. */
export function readListing(tools: readonly unknown[]): Map<string, ToolShape> {
  const shapes = new Map<string, ToolShape>();
  for (const tool of tools) {
    if (isNamed(tool) && !shapes.has(tool.name)) shapes.set(tool.name, rememberedShape(tool));
  }
  return shapes;
}

const shapeIfNamed = (tool: unknown) => (isNamed(tool) ? rememberedShape(tool) : undefined);

/** The hash that findings give for a definition, or `undefined` if it has no name. It is cheap for a recent one. */
export const definitionHash = (tool: unknown): string | undefined => shapeIfNamed(tool)?.hash;

/** A definition that was lately hashed, unless it was too large to keep. */
export const recentDefinition = ({ name, hash }: Version): unknown =>
  remembered.get(name)?.find(({ shape }) => shape.hash === hash)?.copy;

/** What changed between two definitions of one tool, if anything. `undefined` stands for a tool that is not listed. */
export function compareDefinitions(was: unknown, is: unknown): Drift | undefined {
  const [before, after] = [shapeIfNamed(was), shapeIfNamed(is)];
  if (before && after) return before.hash === after.hash ? undefined : diffShapes(before, after);
  const only = before ?? after;
  return only && bareDrift(only.name, before?.hash, after?.hash);
}
