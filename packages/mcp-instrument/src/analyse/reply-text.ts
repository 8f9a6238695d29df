// What a reply says in words.
import { isObject, type JsonObject } from '../json.js';
import type { Ending } from '../tap/wire/exchange.js';

const MAX_CHARS = 4000;
const MAX_ITEMS = 20;
const NO_ITEMS: readonly unknown[] = [];

export const itemsOf = ({ content }: JsonObject): readonly unknown[] => (Array.isArray(content) ? content : NO_ITEMS);

const textOf = (item: unknown) => (isObject(item) && typeof item.text === 'string' ? item.text : '');

/** The start of the text in a string, an error or a tool's result. */
export function wordsIn(value: unknown): string {
  if (typeof value === 'string') return value.slice(0, MAX_CHARS);
  if (!isObject(value)) return '';
  if (typeof value.message === 'string') return value.message.slice(0, MAX_CHARS);
  let text = '';
  const items = itemsOf(value);
  for (let i = 0; i < items.length && i < MAX_ITEMS && text.length < MAX_CHARS; i++) {
    const more = textOf(items[i]).slice(0, MAX_CHARS - text.length);
    text = text && more ? `${text}\n${more}` : text + more;
  }
  return text;
}

function errorMember(data: unknown, depth = 0): string {
  if (typeof data === 'string') return data.slice(0, MAX_CHARS);
  if (typeof data !== 'object' || data === null || depth > 3) return '';
  if (Array.isArray(data)) return errorMember(data[0], depth + 1);
  const members = Object.entries(data).filter(([key]) =>
    /^(?:err(?:ors?)?|(?:error_?)?(?:message|msg)|detail)$/i.test(key),
  );
  return members
    .map(([, value]) => errorMember(value, depth + 1))
    .filter(Boolean)
    .join(': ');
}

/** The part of a suspected result that states the error: its first line, or its JSON's error. The rest is content. */
export function statedError(result: unknown): string {
  const text = wordsIn(result).trim();
  if (text && !/^[{[`]/.test(text)) return text.split('\n', 1)[0] ?? '';
  try {
    return errorMember(text ? JSON.parse(text) : (result as JsonObject).structuredContent);
  } catch {
    return /^\[[a-z ]+\].*/i.exec(text)?.[0] ?? '';
  }
}

/** What frameworks put before a message. */
const WRAPPER = String.raw`\s|error:|mcp error -?\d+:|error (?:executing|calling) tool \S+(?!\S)|tool \S+ execution failed:?`;
const SAYS_NOTHING = new RegExp(
  `^(?:${WRAPPER})*(?:500 )?(?:${[
    '(?:an? )?(?:(?:internal|unknown|unexpected|unhandled|server|tool|execution) )*(?:error|exception|failure)' +
      '(?:(?: has)? occurred(?: invoking \\S+)?)?',
    '(?:(?:the|tool|task|request|operation|execution|call) )*failed',
    'something went wrong|undefined|null|none|\\[object object\\]|\\{\\}',
  ].join('|')})?[.!,]*(?: (?:please )?try again(?: later)?[.!]?)?\\s*$`,
  'i',
);

/** Whether a failure, as a thrown value, an error or a result, says nothing of its cause. */
export function saysNothing(value: unknown): boolean {
  const words = wordsIn(value);
  if (words.length > 200 || !SAYS_NOTHING.test(words)) return false;
  if (!isObject(value)) return true;
  // A thrown object may say all in members of its own.
  if (!words && !('content' in value || 'message' in value || 'isError' in value)) return false;
  return (value.structuredContent ?? value.data ?? value.cause) === undefined;
}

/** Whether the reply leaves an agent with nothing to go on. */
export function isOpaque({ error, result, task }: Ending): boolean {
  const reply = task?.evidence?.value ?? error ?? result;
  return reply !== undefined && saysNothing(reply);
}
