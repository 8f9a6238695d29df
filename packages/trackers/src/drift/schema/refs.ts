import { isObject, isText, type JsonObject } from '../../json.js';
import { giveUpIf, MAX_DEPTH, type Budget } from './budget.js';
import { entriesOf } from './keywords.js';

/** The keywords whose schemas are compared as text. */
const READ_AS_TEXT = ['not', 'if', 'contains'];

/** Undoes percent-encoding, and leaves a malformed escape as it is. */
const unescape = (part: string) => new URLSearchParams(`=${part.replace(/[+&]/g, encodeURIComponent)}`).get('') ?? '';

/** What a `$ref` points to within its own document. */
export function resolveRef(root: unknown, ref: string): unknown {
  if (ref !== '#' && !ref.startsWith('#/')) return undefined;
  let target = root;
  for (const part of ref.split('/').slice(1)) {
    const key = unescape(part).replaceAll('~1', '/').replaceAll('~0', '~');
    if (typeof target !== 'object' || target === null || !Object.hasOwn(target, key)) return undefined;
    target = (target as JsonObject)[key];
  }
  return target;
}

/** The text of a `$ref` stays the same when its target changes. So where text is compared, the target takes its place. */
export function withTargetsInlined(schema: JsonObject, root: unknown, budget: Budget): JsonObject {
  const keys = READ_AS_TEXT.filter((key) => isObject(schema[key]));
  if (keys.length === 0) return schema;

  function inlined(value: unknown, around: readonly unknown[]): unknown {
    budget.spend(1);
    if (typeof value !== 'object' || value === null) return value;
    giveUpIf(around.length > MAX_DEPTH);
    const path = [...around, value];
    if (!isObject(value)) return (value as unknown[]).map((item) => inlined(item, path));
    const target = isText(value.$ref) ? resolveRef(root, value.$ref) : undefined;
    const follows = target !== undefined && !path.includes(target);
    const entries = entriesOf(value).map(
      ([key, item]) => [key, inlined(follows && key === '$ref' ? target : item, path)] as const,
    );
    return follows && entries.length === 1 ? entries[0]?.[1] : Object.fromEntries(entries);
  }
  return { ...schema, ...Object.fromEntries(keys.map((key) => [key, inlined(schema[key], [])])) };
}
