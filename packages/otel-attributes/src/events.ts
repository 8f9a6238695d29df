/** Every span event and log event name. */
export const EVENT_NAMES = Object.freeze({
  REQUEST_STARTED: 'mcp.request.started',
  REQUEST_FINISHED: 'mcp.request.finished',
  EXCEPTION: 'exception',
  LATE_SPEND: 'mcp.tool.late_spend',
  LOOP_DETECTED: 'mcp.loop.detected',
  BUDGET_EXCEEDED: 'mcp.tool.budget.exceeded',
  DRIFT_DETECTED: 'mcp.tool.schema_drift.detected',
  RESULT_OVERSIZED: 'mcp.tool.result.oversized',
  DEFINITION_INVALID: 'mcp.tool.definition.invalid',
  PIN_MISMATCH: 'mcp.tool.pin_mismatch',
  SECRET_DETECTED: 'mcp.tool.secret_detected',
  STRAY_OUTPUT: 'mcp.server.stray_output',
  SERVER_READY: 'mcp.server.ready',
  SERVER_STOPPING: 'mcp.server.stopping',
  SERVER_STOPPED: 'mcp.server.stopped',
  SERVER_FAILED: 'mcp.server.failed',
} as const);

/** The name of any event. */
export type EventName = (typeof EVENT_NAMES)[keyof typeof EVENT_NAMES];

/** The instrumentation scope of every span, metric and log event. */
export const SCOPE_NAME = '@x/mcp-instrument';
