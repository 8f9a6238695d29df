// Changes and invalid definitions as lines for a terminal.
import {
  escaped,
  FINDINGS,
  isObject,
  type JsonObject,
  type Drift,
  type InvalidDefinition,
  type Lock,
} from '@x/mcp-instrument/internal';

type Change = Drift['changes'][number];
type Definition = JsonObject | undefined;

const NAME_CHARS = 128;
const EXCERPT_CHARS = 300;
const LEAD_CHARS = 30;

const WORDS: Readonly<Record<Change['type'], string>> = { ...FINDINGS.drift.words, multiple: 'changed' };

const BREAKING_INPUT_WORDS: Partial<typeof WORDS> = {
  field_added: 'required field added',
  required_changed: 'now required',
};

const textOf = (value: unknown) => (value === undefined ? '(none)' : JSON.stringify(value));

/** Both texts, from a little before the place where they part. */
function excerpts(member: string, before: unknown, after: unknown): string[] {
  const [was, now] = [textOf(before), textOf(after)];
  if (was === now) return [];
  let same = 0;
  while (was[same] === now[same]) same++;
  const from = same > 2 * LEAD_CHARS ? same - LEAD_CHARS : 0;
  const cut = (text: string) => `${from > 0 ? '...' : ''}${escaped(text.slice(from), EXCERPT_CHARS)}`;
  return [`    ${member} was: ${cut(was)}`, `    ${member} now: ${cut(now)}`];
}

/** Each annotation that differs, with its new value. */
function annotationWords(before: unknown, after: unknown): string {
  const [was, now] = [isObject(before) ? before : {}, isObject(after) ? after : {}];
  const keys = Object.keys({ ...was, ...now }).filter((key) => textOf(was[key]) !== textOf(now[key]));
  return escaped(`annotations now have ${keys.map((key) => `${key}: ${textOf(now[key])}`).join(', ')}`);
}

function wordsFor({ path, type, breaking, unjudged }: Change, was: Definition, now: Definition): string {
  if (unjudged) return `${path}: changed, and the schema is too complex to tell whether that is breaking`;
  if (type === 'annotations_changed') return annotationWords(was?.annotations, now?.annotations);
  if (!path || path === 'description') return WORDS[type];
  const words = (breaking && path.startsWith('input') && BREAKING_INPUT_WORDS[type]) || WORDS[type];
  return `${escaped(path)}: ${words}`;
}

const LABELS = ['changed ', 'UNKNOWN ', 'BREAKING'] as const;
const gravityOf = ({ breaking, unjudged }: Change) => (breaking ? 2 : unjudged ? 1 : 0);

/** A line for each change, breaking ones first. A tool's new description or title is quoted below its line. */
export function changeLines(drifts: readonly Drift[], pinned: Lock, present: Lock): string[] {
  const changes = drifts
    .flatMap(({ tool, type, breaking, changes }): (Change & { tool: string })[] =>
      (changes.length > 0 ? changes : [{ type, breaking, path: '' }]).map((change) => ({ ...change, tool })),
    )
    .sort((a, b) => gravityOf(b) - gravityOf(a) || Number(a.tool > b.tool) - Number(a.tool < b.tool));
  const width = drifts.reduce((widest, { tool }) => Math.max(widest, escaped(tool, NAME_CHARS).length), 0);
  return changes.flatMap((change) => {
    const [was, now] = [pinned.tools.get(change.tool), present.tools.get(change.tool)];
    const name = escaped(change.tool, NAME_CHARS).padEnd(Math.min(width, NAME_CHARS));
    const quoted = change.path === 'description' ? ['title', 'description'] : [];
    return [
      `${LABELS[gravityOf(change)]}  ${name}  ${wordsFor(change, was, now)}`,
      ...quoted.flatMap((member) => excerpts(member, was?.[member], now?.[member])),
    ];
  });
}

export const invalidLines = (invalid: readonly InvalidDefinition[]): string[] =>
  invalid.map(({ name, problem }) => {
    const tool = escaped(name, NAME_CHARS) || 'a tool with no name';
    return `INVALID   ${FINDINGS.invalidDefinition.sentence({ tool, problem })}.`;
  });

/** Prints the details, if there are any, and then the verdict. */
export const print = (details: readonly string[], verdict: readonly string[]): void =>
  console.log([...details, ...(details.length > 0 ? [''] : []), ...verdict].join('\n'));
