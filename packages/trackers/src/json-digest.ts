// A digest of a JSON value that is the same in every process and version, whatever the order of its keys.
import { sha256 } from '@x/registry';

export const MAX_DEPTH = 64;
export const MAX_NODES = 20_000;

/** 16 hex digits of the SHA-256 of a value's spelling. Users' stores hold these, so they must not change. */
export function digestJson(root: unknown): string {
  let text = '';
  let left = MAX_NODES;

  /** What lies past the limit on nodes or on depth is left out. */
  function spell(value: unknown, depth: number): void {
    if (typeof value === 'string') text += `"${value.length}:${value}`;
    else if (typeof value !== 'object' || value === null) text += String(value);
    else if (depth > MAX_DEPTH) text += '…';
    else if (Array.isArray(value)) {
      text += `[${value.length}:`;
      for (let i = 0; i < value.length && --left > 0; i++) {
        spell(value[i], depth + 1);
        text += ',';
      }
      text += ']';
    } else {
      text += '{';
      for (const key of Object.keys(value).sort()) {
        if (--left <= 0) break;
        const item = (value as Record<string, unknown>)[key];
        if (item === undefined) continue;
        text += `${key.length}:${key}`;
        spell(item, depth + 1);
        text += ',';
      }
      text += '}';
    }
  }
  spell(root, 0);
  return sha256(text, 'hex').slice(0, 16);
}
