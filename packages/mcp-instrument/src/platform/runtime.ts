import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks';
import type { Runtime } from '../telemetry/sdk/runtime.js';
import { watchExit } from './exit.js';
import { findGrpcPeer } from './sender/grpc-peer.js';
import { ThreadSender } from './sender/sender.js';
import { Stderr } from './stderr.js';

let grpcFrom: string | undefined;

export const runtime: Runtime = {
  canSend: ({ protocol }) => protocol !== 'grpc' || !!(grpcFrom ??= findGrpcPeer()),
  createSender: (onResult) => new ThreadSender(grpcFrom ?? process.execPath, onResult),
  createOutput: () => new Stderr(),
  createContextManager: () => new AsyncLocalStorageContextManager(),
  watchExit,
};
