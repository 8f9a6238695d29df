import { startCollector } from '../../../../packages/mcp-instrument/test/export/kit/collector.js';

/** A collector, and short ways to read what the command sent it. */
export async function collect(options?) {
  const collector = await startCollector(options);
  const spans = (name: string) =>
    collector
      .records('traces')
      .filter((span) => span.name === name)
      .map((span) => span.attributes);
  return {
    ...collector,
    /** The attributes of each span of that name. */
    spans,
    calls: (tool: string) => spans(`tools/call ${tool}`),
    /** The attributes of each log event of that name. */
    events: (name: string) =>
      collector
        .records('logs')
        .filter((event) => event.name === name)
        .map((event) => event.attributes),
  };
}

export const OUTCOME = 'mcp.request.outcome';
export const FINGERPRINT = 'mcp.failure.fingerprint';
export const TRANSPORT_FAILURE = { [OUTCOME]: 'error', 'mcp.failure.origin': 'transport' };
