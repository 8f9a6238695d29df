// How a text that reports an error starts.

/** A longer text is more often a document, so it needs one of the clearest openings. */
const SHORT_CHARS = 400;

/** First words that make an error the topic: of a commit, a piece of code or a statistic. */
const TOPIC = String.raw`(?:no|last|previous|common|trial|(?:fix|add)(?:e[sd])?|handle|found|created|class|except|catch|standard|mean|median|average|root|relative|margin)(?![a-z\d])`;
/** What follows a label in a table of results, as in "Test error: 0.02, R2: 0.9" or "Failed: 0 passed: 12". */
const FIGURE = String.raw`[\s*]{0,4}(?![45]\d\d\b(?![.%]))(?:(?:none|null|false)\b|[±~]?(?:\d{0,9}\.\d{1,20}(?:e-?\d{1,3})?%? ?[,;(|±]|[\d.]{1,20}(?:e-?\d{1,3})?%?\s{0,4}(?:$|\n)))`;
const COUNT = String.raw` {0,4}(?![45]\d\d\b)(?:none\b|\d{1,9} {0,4}(?:$|[,;|/\r\n]|(?:of|out of|passed)\b|[a-z]{1,20}: ?\d))`;

/** How a sentence that reports an error starts. A sentence that only mentions one starts in some other way. */
const OPENINGS = [
  // "Error: …", "Database error: …" and "KeyError: …". French puts a space before the colon, and Chinese has a wide one.
  String.raw`(?!${TOPIC})(?:[a-z][\w.-]{0,30} ){0,3}[\w.]{0,60}(?:error|exception)(?: \(?\d{3}\)?)?\*{0,2}(?:[ \xa0\u202f]?[:：]| -|\]|!)(?!${FIGURE})`,
  // A line of its own. With other words it is a title, unless a mark says otherwise.
  String.raw`(?:(?<=[❌✗✖][ *]{0,3})(?:[a-z]{1,30} ){1,3})?error\*{0,2}\r?\n(?!${FIGURE})`,
  String.raw`error (?:(?!handling|tracking|logging|reporting|monitoring)[a-z]{2,20}ing|in|on|from|while|when|during|with)\b`,
  String.raw`(?:an? )?(?:[a-z]{1,30} )?(?:error|exception) (?:has )?occurred|something went wrong|internal server error`,
  String.raw`(?:failed|unable) to |(?:could not|couldn't|cannot|can't) (?!find any)`,
  // "Search failed: …", but not "3 tests failed: …".
  String.raw`(?:[a-z][\w-]{0,30} ){0,3}failed(?::(?!${COUNT})| with | because | due to )|fatal: `,
  String.raw`(?:invalid|unsupported|unrecognized) [\w -]{1,40}(?:[:.'"]|$)|unknown (?:tool|command|action|operation)\b|missing required `,
  String.raw`unauthori[sz]ed(?:[:.]|$)|forbidden(?:[:.]|$)|(?:permission|access) denied(?! [a-z]{1,20}: \d)|rate limit exceeded`,
  String.raw`(?:http(?:\/[\d.]{1,3}|[ -]code| status)?|status(?: code)?):? [45]\d\d\b(?! (?:is|means|of)\b)|mcp error -?\d|traceback \(most recent call last\)`,
].join('|');

const CREDENTIAL = String.raw`(?:api[ _-]?key|(?:access |auth |api )?token|credentials|authentication)`;
/** What an error is named after when the call itself has failed, as in "Network error" or "API request failed". */
const LAYER = String.raw`(?:api|http|network|connection|database|tool|unexpected)`;

/** Python's words for a bug, which come without the name of their class. */
export const PYTHON_BUG = [
  String.raw`\w+' object (?:has no attribute|is not (?:subscriptable|iterable|callable))|unsupported operand type`,
  String.raw`(?:list|tuple|string) index out of range$|(?:float )?division by zero$|name '\w+' is not defined`,
  String.raw`\w+\(\) (?:missing \d+ required|got an unexpected keyword)`,
].join('|');

/**
 * Openings that count only in a short text. "Key not found" and "Job failed" are absent: lookups and polls say those.
 * The text's length bounds them, so they can use `+`, which is quicker than a counted repeat.
 */
const SHORT_OPENINGS = [
  String.raw`(?:file|directory|folder|command) not found|no such file or directory`,
  String.raw`[45]\d\d[ :-]{1,3}(?:bad (?:request|gateway)|unauthori[sz]ed|forbidden|not (?:found|allowed)|method not|conflict\b|unprocessable|too many|internal server|service unavailable|gateway time|(?:client|server) error)`,
  // The system's errors, as Node and Python print them.
  String.raw`(?:[a-z]{4,11} (?=\w{5,12}(?:$| \S+$)))?e(?:noent|acces|perm|exist|isdir|notdir|nospc|pipe|conn(?:refused|reset|aborted)|timedout|notfound|ai_again|hostunreach)(?::|$| \S+$)|errno -?\d{1,5}\]`,
  // The same as one line about a path, as Go and the shell print them.
  String.raw`(?:[a-z]{2,11}:? )?[\w~-]*[/.][^\s:]+: (?:error - .*|no such file or directory|permission denied)\s*$`,
  // A Python tool that returns `str(error)`: for a bug, and for httpx, subprocess, Pydantic and SQLite.
  PYTHON_BUG,
  String.raw`(?:client|server) error '[45]\d\d |command '.*' (?:returned non-zero|timed out after)|[1-9]\d* validation errors? for \S+\n`,
  String.raw`no such (?:table|column): |database is locked$`,
  // What failed is the call itself.
  String.raw`(?:(?:the|${LAYER}) ){0,2}(?:request(?: to \S+)?|call|connection|operation|query|search|fetch|authentication|authorization|(?<=tool )(?:\S+ )?execution) (?:failed|timed out|refused)(?:$|[.!\r\n]|:(?!${COUNT})|, reason| \(| - | (?:after|before|for|(?<=request failed )to) )|timeout (?:after|of) \d`,
  String.raw`(?:[a-z]+ (?=api))?${LAYER} error (?:while |when |during |\((?:code|status|http)\b)`,
  String.raw`(?:rate limit(?:ed| reached)|quota exceeded|too many requests)(?:$|[.!,]|:(?!${COUNT}| no\b| false)| or | for )`,
  // A code as a label: "[NOT_FOUND] …" and "PERMISSION_DENIED: …".
  String.raw`(?:not_found|permission_denied|invalid_(?:argument|input|request|param)s?|rate_limited)(?:\]|: (?![\d[{]|true|false|null|none))`,
  // "ERROR 1064 (42000):" and "Error [ERR_X]:".
  String.raw`error(?: \d{1,6})?(?: ?[([][\w .-]+[)\]])?:(?!${FIGURE})`,
  String.raw`there was an (?:[a-z]+ )?error\b`,
  String.raw`missing ${CREDENTIAL}(?:$|[.,]|:(?!${COUNT})| in | for )|${CREDENTIAL} (?:is )?(?:missing|required|invalid)(?:$|[.:,])`,
  String.raw`(?:the )?(?:(?:parameter|argument) \S+|\S+ (?:parameter|argument)) (?:is (?:required|missing)|must be )`,
  String.raw`(?!${TOPIC})(?:(?:[a-z]+ )?(?:id|name|path|url|query)|[a-z]+_\w+) is required(?:\.?$|,)`,
  String.raw`invalid (?:input|argument|parameter|request|value)s?(?:,| \()`,
].join('|');

const MARK = String.raw`(?:[\s#*[❌✗✖❗⛔]|⚠️?|🚫)`;
/** Looking for the first character of an opening saves trying them all after each mark, and on a JSON list. */
const MARKS = `${MARK}{0,8}(?=[\\w/.~\\ud83c-\\ud83e])`;
/** A short error may come in a code fence, in quotes or after an apology. */
export const FENCE = String.raw`\x60{3}[a-z]{0,10}\r?\n`;
const WRAPPING = String.raw`(?:${FENCE}|["'\x60]|(?:sorry|oops)[,.!] )?`;
/** Servers also pick an emoji for each kind of error. Since lists use them too, only a label may follow one. */
const EMOJI_LABEL = String.raw`[\ud83c-\ud83e][\udc00-\udfff]\ufe0f? \*{0,2}(?!${TOPIC})(?:[a-z]{1,30} ){0,3}error\*{0,2}:(?!${FIGURE})`;
/** The title of a page, such as "# Error 404: what it means". */
const TITLE = '# (?![❌✗✖])';
/** In a long text, a lower heading that goes on after a colon is a title too. */
const SECTION_TITLE = String.raw`#{2,6} [\w ]{1,60}: `;

/** No error opens with a word of 70 characters. Ruling that out first saves trying every pattern on base64. */
const NOT_DATA = `(?!${'\\w'.repeat(70)})`; // Written out, it is quicker than `\w{70}`.

// Each is anchored and bounded, so a huge text is neither cut nor read.
const OPENS_AS_ERROR = new RegExp(`^${NOT_DATA}(?!${TITLE}|${SECTION_TITLE})${MARKS}(?:${OPENINGS})`, 'i');
const SHORT_OPENS_AS_ERROR = new RegExp(
  `^(?!${TITLE})${WRAPPING}${MARKS}(?:${OPENINGS}|${EMOJI_LABEL}|(?<!# )(?:${SHORT_OPENINGS}))`,
  'i',
);
/** A song or a book, as in "Can't Stop". Its capitals tell it from an error, so this pattern heeds case. */
const NAME_OF_A_WORK = /^(?:Cannot|Can't|Couldn't) [A-Z][a-z]+\b[^:\n]{0,100}(?:$|\n)/;

export const opensAsError = (text: string): boolean =>
  (text.length > SHORT_CHARS ? OPENS_AS_ERROR : SHORT_OPENS_AS_ERROR).test(text) && !NAME_OF_A_WORK.test(text);
