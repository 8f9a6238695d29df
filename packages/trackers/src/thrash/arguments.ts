import type { JsonObject } from '../json.js';

const MAX_DEPTH = 64;
const MAX_NODES = 20_000;

function mix(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, 0x9e3779b1);
  return product ^ (product >>> 15);
}

function mixText(hash: number, text: string): number {
  for (let i = 0; i < text.length; i++) hash = mix(hash, text.charCodeAt(i));
  return mix(hash, text.length);
}

/**
 * Tells whether a call's arguments are those of the last one, in any key order. SHA-256 would be a tenth of what a
 * failure costs, and its further bits would only say more about the arguments.
 * What lies past 64 levels or 20,000 nodes is left out.
 */
export function digestArguments(root: unknown): string {
  let nodes = 0;
  function hashOf(value: unknown, depth: number): number {
    if (typeof value === 'string') return mixText(1, value);
    if (typeof value !== 'object' || value === null) return mixText(2, String(value));
    if (depth > MAX_DEPTH) return 0;
    let hash = 3;
    if (Array.isArray(value)) {
      for (let i = 0; i < value.length && ++nodes < MAX_NODES; i++)
        hash = mix(mix(hash, i), hashOf(value[i], depth + 1));
      return mix(hash, value.length);
    }
    for (const key in value) {
      if (++nodes >= MAX_NODES) break;
      const item = (value as JsonObject)[key];
      if (item !== undefined) hash = (hash + mixText(hashOf(item, depth + 1), key)) | 0;
    }
    return mix(hash, 4);
  }
  return String(hashOf(root, 0) >>> 0);
}
