import { isObject, isText, type JsonObject } from '../json.js';
import { shapeOf, type ToolShape } from './shape.js';

/** A longer name is no tool's or prompt's. */
const MAX_NAME_LENGTH = 256;

const MAX_VARIANTS = 4;
const MAX_DEFINITION_CHARS = 100_000;
const MAX_REMEMBERED_CHARS = 8_000_000;

// Definitions rarely change, and comparing one with a private copy is far cheaper than reducing it again.
const remembered = new Map<string, { copy: unknown; shape: ToolShape }[]>();
let rememberedChars = 0;

/** The shapes of the tools in a `tools/list` reply. Of two with one name, the first counts. */
export function readListing(tools: readonly unknown[]): Map<string, ToolShape> {
  const shapes = new Map<string, ToolShape>();
  for (const tool of tools) {
    if (!isObject(tool) || !isText(tool.name) || tool.name.length > MAX_NAME_LENGTH || shapes.has(tool.name)) continue;
    const known = remembered.get(tool.name)?.find(({ copy }) => sameJson(tool, copy));
    shapes.set(tool.name, known?.shape ?? remember(tool, shapeOf(tool.name, tool)));
  }
  return shapes;
}

function remember(tool: JsonObject, shape: ToolShape): ToolShape {
  let text;
  try {
    text = JSON.stringify(tool);
  } catch {
    return shape; // Cyclic, or too deep to copy.
  }
  if (text.length > MAX_DEFINITION_CHARS) return shape;
  rememberedChars += text.length + 100 * (shape.fields.length + 5);
  if (rememberedChars > MAX_REMEMBERED_CHARS) {
    remembered.clear();
    rememberedChars = 0;
  }
  const older = remembered.get(shape.name)?.slice(0, MAX_VARIANTS - 1) ?? [];
  remembered.set(shape.name, [{ copy: JSON.parse(text), shape }, ...older]);
  return shape;
}

/** Whether `live`, which may hold keys set to `undefined`, equals a parsed copy. */
function sameJson(live: unknown, copy: unknown): boolean {
  if (typeof live !== 'object' || typeof copy !== 'object' || live === null || copy === null) return live === copy;
  if (Array.isArray(live) || Array.isArray(copy)) {
    if (!Array.isArray(live) || !Array.isArray(copy) || live.length !== copy.length) return false;
    for (let i = 0; i < live.length; i++) if (!sameJson(live[i], copy[i])) return false;
    return true;
  }
  let keys = 0;
  for (const key in live) {
    const value = (live as JsonObject)[key];
    if (value === undefined) continue;
    if (!sameJson(value, (copy as JsonObject)[key])) return false;
    keys++;
  }
  return keys === Object.keys(copy).length;
}
