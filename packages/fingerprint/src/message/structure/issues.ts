// A validator may report the same issues in any order, so they are sorted. Only text that names a field and complains
// of it counts as an issue: the order of any other lines may mean something.
const BULLET = String.raw`(?:[-*•] |<\*>[.)] )?`;
const KIND = String.raw`(?:[Ff]ield|[Pp]roperty|[Pp]arameter|[Aa]rgument|[Kk]ey)`;
const FIELD = String.raw`(?!\w*(?:[Ee]rrors?|Exception|[Ff]ailed):|(?:[Ii]t|[Tt]his|[Tt]hat|[Yy]ou|[Ww]hich|Object|Array|[Ii]nput|and|but) )[^\s:]+`;
const VERB = String.raw`(?:must|should|cannot be|can't be|(?:value )?is (?:a )?(?:required|invalid|missing|not|too))\b`;
const COMPLAINT = String.raw`(?:[Rr]equired|[Ee]xpected|[Ii]nvalid (?!argument|param|request)|[Tt]oo (?:small|big|long|short)|[Mm]issing\b|Must|Unrecognized|(?:String|Number|Array|Input|Field|Value) (?:must|should|required))`;
/** How an issue starts: `age: Required`, `age must be`, `Missing field age`, or the `Required` of `Required at age`. */
const FIELD_FIRST = String.raw`${FIELD}: (?:${COMPLAINT}|${VERB})|(?:${KIND} )?${FIELD} ${VERB}|field '[^']*' \S`;
const FIELD_LAST = String.raw`${COMPLAINT}.* at \S+$|(?:[Mm]issing|[Uu]nknown) (?:required )?${KIND}:? \S+$|(?:[Ii]nvalid|[Mm]issing) (?!input|argument|param|request)\w+$`;
/** Pydantic puts the field on a line above its complaint, and Zod on a line below. */
const TWO_LINES = String.raw`\S+\n .*[[(]type=|✖ `;

/** After such a label, whatever is said of the field is a complaint. */
const LABELLED = String.raw`(?<=[Ii]nvalid ${KIND}: )${FIELD}: `;

const ISSUE = new RegExp(`(?<=^|: )${BULLET}(?:${LABELLED}|${FIELD_FIRST}|${FIELD_LAST}|${TWO_LINES})`);
const ISSUE_START = new RegExp(`^(?:${FIELD_FIRST}|${COMPLAINT}|[Uu]nknown ${KIND})`);
const UNINDENTED_LINE = /\n(?! )/;
const BARE_FIELD = /^field '[^']*'$/;
const LAST_SENTENCES = /\.(?: .*)?$/;
const SEPARATORS = [/(; )/, /(, and |, | and )/, /(\. )/];

const NAME = String.raw`['"\x60]?[A-Za-z_$][\w$.-]*(?<!\.)['"\x60]?`;
/** The names that one complaint lists, as in `Missing required fields: name, email`. */
const LIST_OF_NAMES = new RegExp(
  String.raw`(?<=\b(?:missing|required|unknown|unrecogni[sz]ed|invalid|unexpected) (?:\w+ ){0,2}(?:(?:field|param|parameter|argument|arg|key|column|option|header|variable)(?:s|\(s\))|properties):? \[?)` +
    String.raw`${NAME}(?:(?:, and |, | and )${NAME})+(?=$|[.;)\]]| \()`,
  'gi',
);
const MAY_LIST_NAMES = /s\)?:? \S+(?:,| and) /;
const BETWEEN_NAMES = /(, and |, | and )/;

/** Sorts each run of issues in masked lines. An indented line stays with the line above it. */
export function sortIssueLines(text: string): string {
  if (!text.includes('\n')) return text;
  const blocks = text.split(UNINDENTED_LINE);
  // The lines of a JSON body give all its fields and then all their messages, which are sorted already.
  if (blocks.some((block) => BARE_FIELD.test(block))) return text;
  // The issues of a list below a heading are all indented.
  const items = blocks.length === 1 ? text.split('\n') : blocks;
  const sorted: string[] = [];
  let run: string[] = [];
  for (const item of items) {
    if (ISSUE.test(item.trimStart())) run.push(item.trimStart());
    else {
      sorted.push(...sortIssues(run), item);
      run = [];
    }
  }
  return [...sorted, ...sortIssues(run)].join('\n');
}

/** Sorts the issues of a masked line that is a list of them, and the names that one issue lists. */
export function sortIssuesInLine(given: string): string {
  const line = MAY_LIST_NAMES.test(given) ? given.replace(LIST_OF_NAMES, sortNames) : given;
  for (const separator of SEPARATORS) {
    if (!separator.test(line)) continue;
    const { items, separators } = splitBeforeIssues(line, separator);
    if (items.length < 2) continue;
    const last = items.pop() ?? '';
    const trailer = LAST_SENTENCES.exec(last)?.[0] ?? '';
    items.push(last.slice(0, last.length - trailer.length));
    if (items.every((item) => ISSUE.test(item))) return interleave(sortIssues(items), separators) + trailer;
  }
  return line;
}

function sortNames(list: string): string {
  const parts = list.split(BETWEEN_NAMES);
  return interleave(
    parts.filter((_, i) => i % 2 === 0).sort(),
    parts.filter((_, i) => i % 2 === 1),
  );
}

function interleave(items: readonly string[], separators: readonly string[]): string {
  return items.map((item, i) => item + (separators[i] ?? '')).join('');
}

function splitBeforeIssues(line: string, separator: RegExp): { items: string[]; separators: string[] } {
  // The separator is a group, so `split` gives each one between the parts.
  const parts = line.split(separator);
  const items = parts.slice(0, 1);
  const separators: string[] = [];
  for (let i = 1; i < parts.length; i += 2) {
    const [between = '', part = ''] = [parts[i], parts[i + 1]];
    if (ISSUE_START.test(part)) separators.push(between);
    items.push(separators.length === items.length ? part : `${items.pop() ?? ''}${between}${part}`);
  }
  return { items, separators };
}

/** A heading before the first issue stays first, unless every issue has one. */
function sortIssues(items: readonly string[]): string[] {
  const [first = '', ...others] = items;
  const hasHeading = (item: string) => item.search(ISSUE) > 0;
  if (others.length === 0 || others.some(hasHeading)) return items.toSorted();
  const start = first.search(ISSUE);
  return [first.slice(start), ...others].sort().map((item, i) => (i === 0 ? first.slice(0, start) + item : item));
}
