import { ATTRIBUTE_KEYS as A, type AttributeKey } from './attributes.js';
import { METRIC_SAFE_ATTRIBUTES } from './failure.js';
import { FINDINGS } from './findings.js';

const CONNECTION = [
  A.PROTOCOL_VERSION,
  A.TRANSPORT,
  A.NETWORK_TRANSPORT,
  A.NETWORK_PROTOCOL_NAME,
  A.SERVER_ADDRESS,
  A.SERVER_PORT,
] as const;
const OPERATION = [
  A.METHOD,
  A.TOOL_NAME,
  A.PROMPT_NAME,
  A.OPERATION_NAME,
  A.OUTCOME,
  A.ERROR_TYPE,
  A.STATUS_CODE,
  ...CONNECTION,
] as const;
const REQUEST = [A.METHOD, A.TRANSPORT, A.OUTCOME] as const;
const FAILURE = [A.TOOL_NAME, ...METRIC_SAFE_ATTRIBUTES, A.SIDE] as const;
const USAGE = [A.TOOL_NAME, A.MODEL, A.SIDE] as const;

/** Every histogram, with the labels it may carry. All are in seconds. */
export const HISTOGRAMS = {
  'mcp.server.operation.duration': { description: 'Time from receiving a request to its reply.', labels: OPERATION },
  'mcp.client.operation.duration': { description: 'Time from sending a request to its reply.', labels: OPERATION },
  'mcp.server.session.duration': { description: 'Length of a session on a server.', labels: CONNECTION },
  'mcp.client.session.duration': { description: 'Length of a session on a client.', labels: CONNECTION },
} as const;

/** The bucket boundaries that the OTel MCP conventions give for all four histograms. */
export const DURATION_BUCKETS: readonly number[] = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300];

type CountedFinding = Extract<(typeof FINDINGS)[keyof typeof FINDINGS], { counter: unknown }>;

const FINDING_COUNTERS = Object.fromEntries(
  Object.values(FINDINGS).flatMap((row) => ('counter' in row ? [[row.counter.name, row.counter]] : [])),
) as { readonly [Counter in CountedFinding['counter'] as Counter['name']]: Counter };

/** Every counter, with the labels it may carry. One that `alsoFalls` is an up-down counter. */
export const COUNTERS = {
  'mcp.server.requests': { unit: '{request}', description: 'Requests received.', labels: REQUEST },
  'mcp.client.requests': { unit: '{request}', description: 'Requests sent.', labels: REQUEST },
  'mcp.server.requests.active': {
    unit: '{request}',
    description: 'Requests that are open now.',
    labels: [A.METHOD, A.TOOL_NAME, A.PROMPT_NAME],
    alsoFalls: true,
  },
  'mcp.server.sessions.active': {
    unit: '{session}',
    description: 'Sessions that are open now.',
    labels: [A.TRANSPORT],
    alsoFalls: true,
  },
  'mcp.tool.errors': {
    unit: '{call}',
    description: 'Tool calls that threw, gave an invalid result or got no reply.',
    labels: FAILURE,
  },
  'mcp.tool.silent_failures': { unit: '{call}', description: 'Tool calls that returned isError.', labels: FAILURE },
  'mcp.tool.unflagged_failures': {
    unit: '{call}',
    description: 'Tool calls that read as errors but had no isError.',
    labels: FAILURE,
  },
  'mcp.tool.tokens.total': { unit: '{token}', description: 'Tokens that tools reported.', labels: USAGE },
  'mcp.tool.cost.total': { unit: '{USD}', description: 'Price of the tokens that tools reported.', labels: USAGE },
  'mcp.registry.evictions': { unit: '{key}', description: 'Instance keys dropped.', labels: [A.EVICTION_REASON] },
  ...FINDING_COUNTERS,
} as const;

/** An observable that never reports a value. Its callback tells when a reader is about to collect. */
export const COLLECTION_HOOK = 'mcp.instrument.collection';

/** The name of a histogram. */
export type HistogramName = keyof typeof HISTOGRAMS;
/** The name of a counter. */
export type CounterName = keyof typeof COUNTERS;

type Metrics = typeof HISTOGRAMS & typeof COUNTERS;
type LabelKey<Name extends keyof Metrics> = Metrics[Name]['labels'][number];

/** The labels of one metric. Any other attribute, such as a fingerprint, fails to compile, also through a spread. */
export type Labels<Name extends keyof Metrics> = Partial<
  Record<LabelKey<Name>, string | number | boolean> & Record<Exclude<AttributeKey, LabelKey<Name>>, never>
>;
