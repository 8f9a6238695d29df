import { ATTRIBUTE_KEYS as A } from './attributes.js';
import { EVENT_NAMES } from './events.js';
import { METRIC_SAFE_ATTRIBUTES } from './failure.js';
import { dollars, duration, joined, spending } from './wording.js';

/** How one kind of finding shows in each signal. */
export interface FindingNames<Finding> {
  /** The span event and the log event. */
  readonly event: string;
  /** The event's attribute for each member of the finding. Its `tool` and its `failure` need no entry. */
  readonly attributes: { readonly [Member in keyof Finding]?: string };
  /** Counts the events. Its labels are among their attributes. */
  readonly counter: {
    readonly name: string;
    readonly unit: string;
    readonly description: string;
    readonly labels: readonly string[];
  };
  /** Set to `true` on the request's span, where a tail sampler can see it. Absent where there is no request. */
  readonly flag?: string;
  /** The event's attributes that the span gets too. Among several findings, the first value that is not `false` wins. */
  readonly marks: readonly string[];
  /** What a mark says instead where the findings of one request disagree. */
  readonly whenMixed?: Readonly<Record<string, string>>;
  /** One word for a terminal. */
  readonly title: string;
  /** What to do about it, and whether that is urgent. A report lists the urgent ones first. */
  readonly advice?: string;
  readonly urgent?: boolean;
  /** What happened, for people. */
  readonly sentence: (finding: Finding) => string;
}

type Facts<Texts extends string, Amounts extends string = never> = Readonly<
  Record<'tool' | Texts, string> & Record<Amounts, number>
>;

type LoopFacts = Facts<'loopKind', 'length' | 'durationMs' | 'wastedTokens' | 'wastedCostUsd'> & {
  readonly tools?: readonly string[];
};

function whatLooped({ tool, loopKind, length, durationMs, tools = [tool] }: LoopFacts): string {
  const times = `${length / tools.length} times in ${duration(durationMs)}`;
  if (loopKind === 'abandoned') return `${tool} was given up on ${times}, with identical arguments`;
  if (loopKind === 'repeat') return `${tool} was called ${times}, with the same arguments and the same result`;
  if (loopKind === 'cycle') return `${tools.join(', then ')} were called ${times}, with the same arguments and results`;
  return `${tool} failed the same way ${times}, with ${loopKind} arguments`;
}

type ChangeFacts = Facts<'type'> & { readonly breaking: boolean; readonly paths: readonly string[] };

const CHANGE_WORDS = {
  tool_added: 'tool added',
  tool_removed: 'tool removed',
  field_added: 'field added',
  field_removed: 'field removed',
  type_changed: 'type or allowed values changed',
  required_changed: 'required or optional changed',
  description_changed: 'description or title changed',
  annotations_changed: 'annotations changed',
  unknown: 'constraint, default or other keyword changed',
} as const;

function whatChanged(verb: string, { tool, type, breaking, paths }: ChangeFacts): string {
  // Changes of several types have no words, and their paths say enough.
  const words = (CHANGE_WORDS as Partial<Record<string, string>>)[type];
  const what = joined(' ', tool, verb, breaking && 'in a way that can break callers', words && `(${words})`);
  return joined(': ', what, paths.join(', '));
}

const DEFINITION_PROBLEMS: Readonly<Record<string, string>> = {
  bad_name: 'its name is not 1 to 128 letters, digits, dots, dashes or underscores',
  repeated_name: 'another tool has the same name',
  input_not_object: 'its inputSchema lacks type: "object"',
  top_level_union: 'its inputSchema has oneOf, anyOf or allOf at the top level',
  output_not_object: 'its outputSchema lacks type: "object"',
};

interface CrashFacts {
  readonly exitCode: number;
  readonly errorClass: string | undefined;
  readonly mayNotHaveRun: boolean;
}

/** The exit codes that shells and `run` give for a command that never ran. */
const NOT_STARTED = [
  {
    exitCode: 126,
    sentence: "The server's command could not be run",
    advice: 'Make the file executable, or put its interpreter first, as in: python server.py',
  },
  {
    exitCode: 127,
    sentence: "The server's command was not found",
    advice:
      "Check its spelling and the client's PATH, or give its full path. A script needs its interpreter first, as a word of its own: python server.py",
  },
];

function howItEnded({ exitCode, errorClass, mayNotHaveRun }: CrashFacts): string {
  const cause = errorClass === undefined ? '' : ` on an uncaught ${errorClass},`;
  const notStarted = mayNotHaveRun ? NOT_STARTED.find((row) => row.exitCode === exitCode) : undefined;
  return notStarted?.sentence ?? `The server crashed${cause} with exit code ${exitCode}`;
}

/** One row for each kind of finding. */
export const FINDINGS = {
  // The process's own event tells of a crash, so this row has only what the journal and the console need.
  crash: {
    event: EVENT_NAMES.SERVER_FAILED,
    advice: "Look at the server's stderr, which its client may keep in a log.",
    /** A command that never ran has no stderr. Gives nothing for the sentence of a real crash. */
    adviceOnFailedStart: (sentence: string) => NOT_STARTED.find((row) => row.sentence === sentence)?.advice,
    urgent: true,
    sentence: howItEnded,
  },

  strayOutput: {
    event: EVENT_NAMES.STRAY_OUTPUT,
    attributes: { lines: A.STRAY_LINES, bytes: A.STRAY_BYTES },
    counter: {
      name: 'mcp.server.stray_output',
      unit: '{line}',
      description: "Lines on a server's stdout that are no JSON-RPC.",
      labels: [],
    },
    marks: [],
    title: 'STRAY',
    advice: 'Some clients disconnect on such a line.',
    sentence: ({ lines, bytes }: Readonly<Record<'lines' | 'bytes', number>>) =>
      `The server wrote ${bytes} bytes to stdout that are no JSON-RPC (${lines} such ${lines === 1 ? 'line' : 'lines'} so far). Logs belong on stderr`,
  },

  loop: {
    event: EVENT_NAMES.LOOP_DETECTED,
    attributes: {
      loopKind: A.LOOP_KIND,
      length: A.LOOP_LENGTH,
      tools: A.LOOP_TOOLS,
      durationMs: A.LOOP_DURATION_MS,
      wastedTokens: A.LOOP_WASTED_TOKENS,
      wastedCostUsd: A.LOOP_WASTED_COST_USD,
      firstTraceId: A.LOOP_FIRST_TRACE_ID,
      firstSpanId: A.LOOP_FIRST_SPAN_ID,
    },
    counter: {
      name: 'mcp.tool.loop.detected',
      unit: '{loop}',
      description: 'Retry loop reports.',
      labels: [A.TOOL_NAME, ...METRIC_SAFE_ATTRIBUTES, A.LOOP_KIND, A.SIDE],
    },
    flag: A.THRASH_DETECTED,
    marks: [A.LOOP_KIND],
    title: 'LOOP',
    advice:
      'Say in the result that calling again will not help. If the tool is meant to be polled, list it in thrashDetection.ignoreTools.',
    urgent: true,
    sentence: (loop: LoopFacts) =>
      joined('; wasted ', whatLooped(loop), spending(loop.wastedTokens, loop.wastedCostUsd)),
  },

  budget: {
    event: EVENT_NAMES.BUDGET_EXCEEDED,
    attributes: { scope: A.BUDGET_SCOPE, limitUsd: A.BUDGET_LIMIT_USD, spentUsd: A.BUDGET_SPENT_USD },
    counter: {
      name: 'mcp.tool.budget.exceeded',
      unit: '{budget}',
      description: 'Budgets that were passed.',
      labels: [A.TOOL_NAME, A.BUDGET_SCOPE, A.SIDE],
    },
    flag: A.BUDGET_EXCEEDED,
    marks: [A.BUDGET_SCOPE],
    title: 'BUDGET',
    advice: "Look for a loop in that caller's calls, or raise costTracking.budget.",
    urgent: true,
    sentence: ({ tool, scope, limitUsd, spentUsd }: Facts<'scope', 'limitUsd' | 'spentUsd'>) =>
      `${tool} passed the ${scope} budget of ${dollars(limitUsd)}: ${dollars(spentUsd)} spent`,
  },

  oversized: {
    event: EVENT_NAMES.RESULT_OVERSIZED,
    attributes: { size: A.RESULT_SIZE, limit: A.RESULT_LIMIT },
    counter: {
      name: 'mcp.tool.result.oversized',
      unit: '{result}',
      description: 'Results with too much text for a client.',
      labels: [A.TOOL_NAME, A.SIDE],
    },
    flag: A.RESULT_OVERSIZED,
    marks: [],
    title: 'SIZE',
    advice: 'Page the result, or return a link to a resource.',
    sentence: ({ tool, size, limit }: Facts<never, 'size' | 'limit'>) =>
      `${tool} returned ${size} characters of text, and clients may refuse more than ${limit}`,
  },

  secret: {
    event: EVENT_NAMES.SECRET_DETECTED,
    attributes: { type: A.SECRET_TYPE },
    counter: {
      name: 'mcp.tool.secret_detected',
      unit: '{secret}',
      description: 'Credentials in results.',
      labels: [A.TOOL_NAME, A.SECRET_TYPE, A.SIDE],
    },
    flag: A.SECRET_DETECTED,
    marks: [A.SECRET_TYPE],
    whenMixed: { [A.SECRET_TYPE]: 'multiple' },
    title: 'SECRET',
    advice: 'Take it out of the result, and replace the credential, since a model has seen it.',
    urgent: true,
    sentence: ({ tool, type }: Facts<'type'>) => `${tool} returned what looks like a credential (${type})`,
  },

  invalidDefinition: {
    event: EVENT_NAMES.DEFINITION_INVALID,
    attributes: { problem: A.DEFINITION_PROBLEM },
    counter: {
      name: 'mcp.tool.definition.invalid',
      unit: '{definition}',
      description: 'Tool definitions that clients reject.',
      labels: [A.TOOL_NAME, A.DEFINITION_PROBLEM, A.SIDE],
    },
    flag: A.DEFINITION_INVALID,
    marks: [],
    title: 'SCHEMA',
    advice: 'Fix the definition. Some clients drop every tool of a server that lists one such.',
    urgent: true,
    sentence: ({ tool, problem }: Facts<'problem'>) =>
      `Clients reject ${tool}, because ${DEFINITION_PROBLEMS[problem] ?? problem}`,
  },

  pinMismatch: {
    event: EVENT_NAMES.PIN_MISMATCH,
    attributes: {
      type: A.PIN_CHANGE,
      breaking: A.PIN_BREAKING,
      paths: A.PIN_CHANGED_PATHS,
      pinnedHash: A.PIN_PINNED_HASH,
      currentHash: A.PIN_CURRENT_HASH,
    },
    counter: {
      name: 'mcp.tool.pin_mismatch',
      unit: '{definition}',
      description: 'Tool definitions that differ from the lock file.',
      labels: [A.TOOL_NAME, A.PIN_CHANGE, A.PIN_BREAKING, A.SIDE],
    },
    flag: A.PIN_MISMATCH,
    marks: [],
    title: 'PIN',
    advice: 'Review the change with mcp-instrument check. If it is wanted, run mcp-instrument pin.',
    sentence: (change: ChangeFacts) => whatChanged('differs from the lock file', change),
  },

  drift: {
    event: EVENT_NAMES.DRIFT_DETECTED,
    attributes: {
      type: A.DRIFT_TYPE,
      breaking: A.DRIFT_BREAKING,
      paths: A.DRIFT_CHANGED_PATHS,
      previousHash: A.DRIFT_PREVIOUS_HASH,
      currentHash: A.DRIFT_CURRENT_HASH,
    },
    counter: {
      name: 'mcp.tool.schema_drift.detected',
      unit: '{change}',
      description: 'Changes to tool definitions.',
      labels: [A.TOOL_NAME, A.DRIFT_TYPE, A.DRIFT_BREAKING, A.SIDE],
    },
    flag: A.DRIFT_DETECTED,
    marks: [A.DRIFT_TYPE, A.DRIFT_BREAKING],
    whenMixed: { [A.DRIFT_TYPE]: 'multiple' },
    title: 'DRIFT',
    /** Each type of change, for people. */
    words: CHANGE_WORDS,
    advice:
      'Clients that hold the old definition keep using it. If the change breaks them, accept both forms for a while.',
    sentence: (change: ChangeFacts) => whatChanged('changed', change),
  },
} as const;
