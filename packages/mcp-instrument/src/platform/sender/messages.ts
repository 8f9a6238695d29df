import type { MessagePort } from 'node:worker_threads';
import type { Destination } from '../../telemetry/otlp/destination.js';

/** What the sender thread starts with. */
export interface ThreadData {
  readonly port: MessagePort;
  /** Counts receipts, so that a main thread without an event loop can sleep until the next one. */
  readonly receipts: Int32Array;
  /** The file from which `@grpc/grpc-js` resolves. */
  readonly resolveFrom: string;
  /** The proxy variables that Node's own HTTP client follows in the main thread, if it follows any. */
  readonly proxyEnv: object | undefined;
}

/** One encoded export request. */
export interface Parcel {
  readonly id: number;
  readonly destination: Destination;
  readonly body: Uint8Array;
}

/** The answer to a parcel. */
export interface Receipt {
  readonly id: number;
  readonly failure?: string;
  /** Only one attempt has failed, and another receipt will follow. */
  readonly retrying?: true;
}
