import {
  ATTR_ERROR_TYPE,
  ATTR_EXCEPTION_MESSAGE,
  ATTR_EXCEPTION_STACKTRACE,
  ATTR_EXCEPTION_TYPE,
  ATTR_NETWORK_PROTOCOL_NAME,
  ATTR_NETWORK_TRANSPORT,
  ATTR_RPC_STATUS_CODE,
  ATTR_SERVER_ADDRESS,
  ATTR_SERVER_PORT,
} from '@opentelemetry/semantic-conventions';

/** Every attribute name. The MCP and GenAI conventions are not stable yet, so their names are spelled out here. */
export const ATTRIBUTE_KEYS = Object.freeze({
  METHOD: 'mcp.method.name',
  TOOL_NAME: 'gen_ai.tool.name',
  PROMPT_NAME: 'gen_ai.prompt.name',
  OPERATION_NAME: 'gen_ai.operation.name',
  REQUEST_ID: 'jsonrpc.request.id',
  PROTOCOL_VERSION: 'mcp.protocol.version',
  SESSION_ID: 'mcp.session.id',
  TRANSPORT: 'mcp.transport',
  NETWORK_TRANSPORT: ATTR_NETWORK_TRANSPORT,
  NETWORK_PROTOCOL_NAME: ATTR_NETWORK_PROTOCOL_NAME,
  SERVER_ADDRESS: ATTR_SERVER_ADDRESS,
  SERVER_PORT: ATTR_SERVER_PORT,
  OUTCOME: 'mcp.request.outcome',
  DURATION_MS: 'mcp.request.duration_ms',
  TASK_STATUS: 'mcp.task.status',
  CALLER_SOURCE: 'mcp.caller.source',

  TOOL_CALL_ID: 'gen_ai.tool.call.id',
  CORRELATION_CONFLICT: 'mcp.correlation.conflict',
  CLIENT_SESSION_ID: 'mcp.client.session.id',
  CLIENT_THREAD_ID: 'mcp.client.thread.id',
  CLIENT_TURN_ID: 'mcp.client.turn.id',
  CLIENT_ITEM_ID: 'mcp.client.item.id',

  ERROR_TYPE: ATTR_ERROR_TYPE,
  STATUS_CODE: ATTR_RPC_STATUS_CODE,
  FINGERPRINT: 'mcp.failure.fingerprint',
  CAUSE_FINGERPRINT: 'mcp.failure.cause_fingerprint',
  SIGNATURE: 'mcp.failure.signature',
  CATEGORY: 'mcp.failure.category',
  ORIGIN: 'mcp.failure.origin',
  ERROR_CLASS: 'mcp.failure.error_class',
  CHANNEL: 'mcp.failure.channel',
  EXCEPTION_TYPE: ATTR_EXCEPTION_TYPE,
  EXCEPTION_MESSAGE: ATTR_EXCEPTION_MESSAGE,
  EXCEPTION_STACKTRACE: ATTR_EXCEPTION_STACKTRACE,

  TOOL_ARGUMENTS: 'gen_ai.tool.call.arguments',
  TOOL_RESULT: 'gen_ai.tool.call.result',
  RESOURCE_URI: 'mcp.resource.uri',

  THRASH_DETECTED: 'mcp.tool.thrash_detected',
  LOOP_KIND: 'mcp.loop.kind',
  LOOP_LENGTH: 'mcp.loop.length',
  LOOP_DURATION_MS: 'mcp.loop.duration_ms',
  LOOP_WASTED_TOKENS: 'mcp.loop.wasted_tokens',
  LOOP_WASTED_COST_USD: 'mcp.loop.wasted_cost_usd',
  LOOP_FIRST_TRACE_ID: 'mcp.loop.first_trace_id',
  LOOP_FIRST_SPAN_ID: 'mcp.loop.first_span_id',

  TOKENS_INPUT: 'mcp.tool.tokens.input',
  TOKENS_OUTPUT: 'mcp.tool.tokens.output',
  TOKENS_TOTAL: 'mcp.tool.tokens.total',
  MODEL: 'mcp.tool.model',
  COST_USD: 'mcp.tool.cost.usd',
  PRICING_STATUS: 'mcp.tool.pricing_status',
  BUDGET_EXCEEDED: 'mcp.tool.cost.budget_exceeded',
  BUDGET_SCOPE: 'mcp.tool.cost.budget_scope',
  BUDGET_LIMIT_USD: 'mcp.tool.cost.budget_limit_usd',
  BUDGET_SPENT_USD: 'mcp.tool.cost.budget_spent_usd',

  DRIFT_DETECTED: 'mcp.tool.schema_drift_detected',
  DRIFT_TYPE: 'mcp.tool.schema_drift.type',
  DRIFT_BREAKING: 'mcp.tool.schema_drift.breaking',
  DRIFT_PREVIOUS_HASH: 'mcp.tool.schema_drift.previous_hash',
  DRIFT_CURRENT_HASH: 'mcp.tool.schema_drift.current_hash',
  DRIFT_CHANGED_PATHS: 'mcp.tool.schema_drift.changed_paths',

  EVICTION_REASON: 'mcp.registry.eviction.reason',
  EXIT_CODE: 'process.exit.code',
  STRAY_LINES: 'mcp.server.stray_output.lines',
  STRAY_BYTES: 'mcp.server.stray_output.bytes',
} as const);

/** The name of any attribute. */
export type AttributeKey = (typeof ATTRIBUTE_KEYS)[keyof typeof ATTRIBUTE_KEYS];

/** Stands for a method, tool, prompt, model or code that may not be named in a label or a span name. */
export const OTHER = '_OTHER';
