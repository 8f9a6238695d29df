import { classOf } from './error-class.js';
import { fieldOf, isViolation } from './field.js';

/** One error of a failure, reduced to what can tell it from another. */
export interface ErrorFacts {
  readonly errorClass: string;
  readonly text: string;
  /** `ECONNRESET`, `23505`, `-32602`, or empty. */
  readonly code: string;
  /** An HTTP or exit status, or empty. */
  readonly status: string;
}

/** An error and its causes, outermost first. */
export type Chain = readonly [ErrorFacts, ...ErrorFacts[]];

/** Whatever was thrown or returned, in one shape and of bounded size. */
export interface ErrorTree {
  readonly chain: Chain;
  /** The root cause of each member of an aggregate. */
  readonly members: readonly ErrorFacts[];
}

type Fields = Readonly<Record<string, unknown>>;

const MAX_DEPTH = 32;
const MAX_CAUSES = 3;
const MAX_MEMBERS = 4;
const MAX_CONTENT_ITEMS = 32;
const MAX_ITEM_LENGTH = 4096;
const MESSAGE_KEYS = ['error_description', 'error', 'errorMessage', 'msg', 'reason', 'detail', 'title', 'statusText'];
const CODE = /^[\w .:/#-]{1,64}$/;
const NO_MEMBERS: readonly ErrorFacts[] = [];

/** Whether members can be read from the value. Never `instanceof`: errors may come from another realm. */
export function hasFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null;
}

/** Whether the value is a tool result that reports a failure. */
export function isToolError(value: unknown): value is Fields {
  return hasFields(value) && value.isError === true && typeof value.message !== 'string';
}

/** Reads any value as a tree of errors. Only known members are read, so the size of the value does not matter. */
export function readErrors(value: unknown): ErrorTree {
  if (isToolError(value)) return readToolError(value);
  if (causeOf(value) == null && membersOf(value) === undefined) return { chain: [factsOf(value)], members: NO_MEMBERS };
  return readNested(followCauses(value));
}

function readNested(path: readonly unknown[]): ErrorTree {
  let members: unknown[] | undefined;
  for (const error of path) members ??= membersOf(error);
  if (!members?.length) return { chain: toChain(path, MAX_CAUSES), members: NO_MEMBERS };
  return { chain: toChain(path, 1), members: members.map((member) => factsOf(followCauses(member).at(-1))) };
}

function readToolError({ content, structuredContent }: Fields): ErrorTree {
  let text = typeof content === 'string' ? content : '';
  if (Array.isArray(content)) {
    for (let i = 0; i < content.length && i < MAX_CONTENT_ITEMS; i++) {
      const item: unknown = content[i];
      if (!hasFields(item) || typeof item.text !== 'string') continue;
      // Joining copies, so huge items are cut first.
      text = text ? `${text.slice(0, MAX_ITEM_LENGTH)}\n${item.text.slice(0, MAX_ITEM_LENGTH)}` : item.text;
      if (text.length > MAX_ITEM_LENGTH) break;
    }
  }
  if (text || !hasFields(structuredContent)) {
    return { chain: [{ errorClass: 'MCPToolError', text, code: '', status: '' }], members: NO_MEMBERS };
  }
  const [first, ...causes] = toChain(followCauses(structuredContent), MAX_CAUSES);
  return { chain: [{ ...first, errorClass: 'MCPToolError' }, ...causes], members: NO_MEMBERS };
}

function followCauses(value: unknown): unknown[] {
  const path = [value];
  for (let cause = causeOf(value); cause != null && path.length <= MAX_DEPTH; cause = causeOf(cause)) {
    if (path.includes(cause)) break;
    path.push(cause);
  }
  return path;
}

function causeOf(value: unknown): unknown {
  if (!hasFields(value)) return undefined;
  const { cause } = value;
  if (cause != null || 'stack' in value) return cause;
  // Plain objects nest the real error in `error`, or in JSON-RPC's `data`.
  const inner = hasFields(value.error) ? value.error : value.data;
  return typeof inner === 'string' || (hasFields(inner) && textOf(inner)) ? inner : undefined;
}

function membersOf(value: unknown): unknown[] | undefined {
  if (!hasFields(value)) return undefined;

  const { errors } = value;
  // Zod's `errors` repeats its `issues`, which are already its message. Spreading fills the holes of a sparse array.
  return Array.isArray(errors) && !Array.isArray(value.issues)
    ? [...(errors as unknown[]).slice(0, MAX_MEMBERS)]
    : undefined;
}

/** Keeps the outermost error and the innermost causes: the wrappers between them say the least. */
function toChain(path: readonly unknown[], causes: number): Chain {
  const chain: [ErrorFacts, ...ErrorFacts[]] = [factsOf(path[0])];
  for (let i = Math.max(1, path.length - causes); i < path.length; i++) chain.push(factsOf(path[i]));
  return chain;
}

function factsOf(value: unknown): ErrorFacts {
  if (!hasFields(value)) return { errorClass: primitiveClass(value), text: primitiveText(value), code: '', status: '' };
  const { response } = value;
  const status = value.status ?? value.statusCode ?? (hasFields(response) && (response.status ?? response.statusCode));
  const errorClass = classOf(value);
  return { errorClass, text: withField(value, errorClass), code: toCode(value.code), status: toCode(status) };
}

function primitiveClass(value: unknown): string {
  const type = value === null ? 'null' : typeof value;
  return type.charAt(0).toUpperCase() + type.slice(1);
}

function primitiveText(value: unknown): string {
  // Printing a huge bigint or a function's source is unbounded work.
  if (typeof value === 'bigint') return '0';
  return typeof value === 'function' ? '' : String(value);
}

function withField(value: Fields, errorClass: string): string {
  const text = textOf(value);
  // Reading absent members is slow, so only errors whose text sounds like a validator's are searched for a field.
  const field = text && (errorClass === 'Object' || isViolation(text)) ? fieldOf(value, text) : '';
  return field ? `field '${field}' ${text.slice(0, MAX_ITEM_LENGTH)}` : text;
}

function textOf(value: Fields): string {
  const { message } = value;
  if (typeof message === 'string' && message) return message;
  for (const key of MESSAGE_KEYS) {
    const text = value[key];
    if (typeof text === 'string' && text) return text;
  }
  return '';
}

function toCode(code: unknown): string {
  if (typeof code === 'number') return Number.isInteger(code) ? String(code) : '';
  return typeof code === 'string' && CODE.test(code) ? code : '';
}
