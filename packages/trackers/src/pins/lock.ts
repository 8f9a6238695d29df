// The lock file. Users keep it in their repositories, so a change to its layout needs a new version.
import { isNamed, type NamedDefinition } from '../drift/listing.js';
import { isArrayOf, isObject, isText } from '../json.js';
import type { Viewer } from '../observation.js';

const LOCK_VERSION = 1;

/** A server's tools at one moment. */
export interface Lock {
  /** The protocol era in which they were listed. */
  readonly era: Viewer['era'];
  readonly tools: ReadonlyMap<string, NamedDefinition>;
  /** The tools that a client sees or not depending on its capabilities. */
  readonly conditionalTools: ReadonlySet<string>;
}

/** Says in a sentence why something cannot be read as a lock file. It quotes none of the content. */
export class LockError extends Error {
  constructor(
    message: string,
    readonly isNewer = false,
  ) {
    super(message);
  }
}

function decode(bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new LockError('It has to be saved as UTF-8.');
  }
}

function whyNotJson(text: string, error: unknown): string {
  const lineAt = (position: number) => text.slice(0, position).split('\n').length;
  if (!text.trim()) return 'It is empty.';
  if (text.includes('\0')) return 'It has to be saved as UTF-8.';
  const conflict = text.search(/^<{7}/m);
  if (conflict >= 0) return `It has a merge conflict at line ${lineAt(conflict)}.`;
  if (/^[^{\n]+\.json$/i.test(text.trim())) return "It is a file's name, and not a file's content.";
  const position = /at position (\d+)/.exec(String(error))?.[1];
  if (position) return `It is not valid JSON at line ${lineAt(Number(position))}.`;
  const token = /Unexpected token ('[!-~]')/.exec(String(error))?.[1];
  return `It is not valid JSON${token ? `: ${token} is not expected` : ''}.`;
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch (error) {
    throw new LockError(whyNotJson(text, error));
  }
}

function toolsByName(tools: unknown): Lock['tools'] {
  if (!Array.isArray(tools)) throw new LockError('Its "tools" is not a list.');
  const byName = new Map<string, NamedDefinition>();
  for (const [index, tool] of tools.entries()) {
    if (!isNamed(tool)) throw new LockError(`Its tools[${index}] has no name.`);
    if (byName.has(tool.name)) throw new LockError(`Its tools[${index}] has the name of an earlier tool.`);
    byName.set(tool.name, tool);
  }
  return byName;
}

/** Reads a lock file's content: its bytes, its text or its parsed JSON. Throws a `LockError`. */
export function readLock(content: unknown): Lock {
  const text = ArrayBuffer.isView(content) ? decode(content as Uint8Array) : content;
  const json = isText(text) ? parse(text) : text;
  if (!isObject(json) || json.lockVersion === undefined) throw new LockError('It has no "lockVersion".');
  const { lockVersion, era, tools, conditionalTools = [] } = json;
  if (typeof lockVersion === 'number' && lockVersion > LOCK_VERSION) {
    const message = `It has version ${lockVersion}, from a newer release. This one reads version ${LOCK_VERSION}, so upgrade it.`;
    throw new LockError(message, true);
  }
  if (lockVersion !== LOCK_VERSION) throw new LockError(`Its "lockVersion" is not the number ${LOCK_VERSION}.`);
  if (era !== 'legacy' && era !== 'modern') throw new LockError('Its "era" is neither "legacy" nor "modern".');
  if (!isArrayOf(conditionalTools, isText)) throw new LockError('Its "conditionalTools" is not a list of names.');
  return { era, tools: toolsByName(tools), conditionalTools: new Set(conditionalTools) };
}

/** The members of a definition that are compared, in the order in which people read them. */
const MEMBERS = ['name', 'title', 'description', 'inputSchema', 'outputSchema', 'annotations', 'execution'];

/** A reviewer cannot see these, while a model reads them. As a literal, it would add 5 ms to every import. */
const INVISIBLE = String.raw`[\x7f-\x9f\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]`;

const asEscapes = (character: string) =>
  character.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

const byKey = ([a]: readonly [string, unknown], [b]: readonly [string, unknown]) => (a < b ? -1 : 1);

function withSortedKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withSortedKeys);
  if (!isObject(value)) return value;
  const entries = Object.entries(value).sort(byKey);
  return Object.fromEntries(entries.map(([key, item]) => [key, withSortedKeys(item)]));
}

/** The text of a lock file. The order in which a server lists its tools and their keys makes no difference. */
export function formatLock({ era, tools, conditionalTools }: Lock): string {
  const json = {
    lockVersion: LOCK_VERSION,
    era,
    conditionalTools: conditionalTools.size > 0 ? [...conditionalTools].sort() : undefined,
    tools: [...tools]
      .sort(byKey)
      .map(([, tool]) => Object.fromEntries(MEMBERS.map((member) => [member, withSortedKeys(tool[member])]))),
  };
  return `${JSON.stringify(json, undefined, 2).replace(new RegExp(INVISIBLE, 'gu'), asEscapes)}\n`;
}
