import { warnOnce } from '../../diagnostics.js';
import type { Runtime } from '../../telemetry/sdk/runtime.js';
import { createContextManager } from './context-manager.js';
import { FetchSender } from './sender.js';

export const runtime: Runtime = {
  canSend({ protocol }) {
    if (protocol !== 'grpc') return true;
    warnOnce(
      'OTEL_MCP_GRPC_MISSING',
      'Signals set to grpc are not exported, because this runtime has no gRPC. Use http/protobuf.',
    );
    return false;
  },
  createSender: (onResult) => new FetchSender(onResult),
  createOutput: () => ({
    coloured: false,
    congested: false,
    write: (text) => console.log(text.trimEnd()),
    finish: () => undefined,
  }),
  createContextManager,
};
