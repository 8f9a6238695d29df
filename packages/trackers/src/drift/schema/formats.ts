// What `format` and `pattern` demand of a string. Libraries and their versions spell one demand in several ways.
import { digestJson } from '../../json-digest.js';
import { isText, type JsonObject } from '../../json.js';

const NEVER_EMPTY: ReadonlySet<unknown> = new Set([
  ...['date', 'time', 'date-time', 'iso-time', 'iso-date-time', 'duration'],
  ...['email', 'hostname', 'ipv4', 'ipv6', 'uri', 'url', 'uuid', 'relative-json-pointer'],
]);

/** The string formats that Ajv, which the SDKs validate with, enforces. Any other is only a remark. */
const ENFORCED_FORMATS = new Set([...NEVER_EMPTY, 'uri-reference', 'uri-template', 'regex', 'byte', 'json-pointer']);

const { raw } = String;
const LEAP_YEARS = raw`^(?:(?:\d\d[2468][048]|`;
const UUID = '^([0-9a-fA-F]{8}-[0-9a-fA-F]{4}-[1-8][0-9a-fA-F]{3}-';

/** The patterns that zod writes for a format, by how they start and end. They change between its versions. */
const STOCK_PATTERNS: readonly (readonly [format: string, start: string, end: string])[] = [
  ['email', raw`^(?!\.)(?!.*\.\.)([A-Za-z0-9_'+\-\.]*)`, raw`\.)+[A-Za-z]{2,}$`],
  ['email', raw`^(?:[A-Za-z0-9_'+\-]+\.)*[A-Za-z0-9_'+\-]*`, raw`\.)+[A-Za-z]{2,}$`],
  ['uuid', UUID, '-000000000000)$'],
  ['uuid', UUID, '-ffffffffffff)$'],
  ['date', LEAP_YEARS, '|2[0-8])))$'],
  ['date-time', LEAP_YEARS, ')$'],
  ['time', raw`^(?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:\.\d+)?)?$`, ''],
  ['duration', raw`^P(?:(\d+W)|(?!.*W)`, 'S)?)?)$'],
  ['ipv4', raw`^(?:(?:25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9][0-9]|[0-9])\.){3}`, '|[1-9][0-9]|[0-9])$'],
  ['ipv6', '^(([0-9a-fA-F]{1,4}:){7}[0-9a-fA-F]{1,4}|', ')$'],
  ['base64', '^$|^(?:[0-9a-zA-Z+/]{4})*', '{3}=))?$'],
  ['base64url', '^([0-9a-zA-Z-_]{4})*(', '{3}(=)?))?$'],
  ['base64url', '^(?:[A-Za-z0-9_-]{4})*(?:[A-Za-z0-9_-]{2,3})?$', ''],
  ['base64url', '^[A-Za-z0-9_-]*$', ''],
  ['cuid', raw`^[cC][^\s-]{8,}$`, ''],
  ['cuid', '^[cC][0-9a-z]{6,}$', ''],
  ['ulid', '^[0-9A-HJKMNP-TV-Z', ']{26}$'],
  ['ulid', '^[0-7][0-9A-HJKMNP-TV-Z', ']{25}$'],
  ['emoji', raw`^(\p{Extended_Pictographic}|\p{Emoji_Component})+$`, ''],
  ['emoji', raw`^(?=[\s\S]*[\p{Extended_Pictographic}`, raw`\p{Emoji_Component}]+$`],
];

const stockFormat = (pattern: string) =>
  STOCK_PATTERNS.find(([, start, end]) => pattern.startsWith(start) && pattern.endsWith(end))?.[0];

/** Drops what changes no match: escapes of plain punctuation, and `.*` at an end that has no anchor. */
const plainPattern = (pattern: string) =>
  pattern
    .replace(/\\(.)/gs, (escape, char: string) => (/[ !"#%&',/:;<=>@_`~]/.test(char) ? char : escape))
    .replace(/^\^?[^[]*/, (outsideClass) => outsideClass.replaceAll('\\-', '-'))
    .replace(/^\.\*(?![?+])|(?<!\\)\.\*$/g, '');

/** The checks that a schema puts on a string. Patterns are never run, since a hostile one could block the process. */
export function stringChecks({ format, pattern, contentEncoding }: JsonObject): string[] {
  const checks = ENFORCED_FORMATS.has(format) ? [format as string] : [];
  if (contentEncoding === 'base64' || contentEncoding === 'base64url') checks.push(contentEncoding);
  const plain = isText(pattern) && plainPattern(pattern);
  if (plain) checks.push(stockFormat(pattern) ?? digestJson(plain));
  return checks;
}

/** A first character, or class of them, that is not optional. */
const NEEDS_A_CHARACTER = /^\^?(\w|\\[dw]|\[[^\]\\]+\])(?![?*]|\{0)/;

/** Whether a schema's format or pattern plainly rules out the empty string. */
export const isNeverEmpty = ({ format, pattern }: JsonObject): boolean =>
  NEVER_EMPTY.has(format) ||
  (isText(pattern) &&
    (NEVER_EMPTY.has(stockFormat(pattern)) ||
      (!pattern.includes('|') && !stockFormat(pattern) && NEEDS_A_CHARACTER.test(plainPattern(pattern)))));

/** What zod 4's pattern for a date and time rules out. zod 3 has the same options, but leaves them out of its schemas. */
export function formatOptions({ pattern }: JsonObject): string[] | undefined {
  if (!isText(pattern) || stockFormat(pattern) !== 'date-time') return undefined;
  const precision = /\\\.\\d\{(\d{1,2})\}/.exec(pattern)?.[1];
  return [
    ...(pattern.includes('[+-]') ? [] : ['no offset']),
    ...(/\|\)|\)\|\(\?:\[01\]/.test(pattern) ? [] : ['not local']),
    ...(precision ? [`${precision} decimals`] : []),
  ];
}

/** A format that demands nothing, unless it only names the pattern beside it. */
export const remarkedFormat = ({ format, pattern }: JsonObject): unknown =>
  ENFORCED_FORMATS.has(format) || pattern !== undefined ? undefined : format;
