import type { MessagePort } from 'node:worker_threads';
import type { Signal } from '../../telemetry/settings/table.js';

/** Where and how one signal is sent. */
export interface Destination {
  readonly signal: Signal;
  readonly protocol: 'http/protobuf' | 'grpc';
  readonly url: string;
  /** The variable that sets the endpoint. Diagnostics name it, because the URL may hold a credential. */
  readonly variable: string;
  readonly headers: Record<string, string>;
  readonly gzip: boolean;
  readonly tls: { readonly ca?: string; readonly cert?: string; readonly key?: string };
  /** How long to wait for the collector, retries included. */
  readonly timeoutMs: number;
  /** When a batch counts as failed, even if a reply is still trickling in. */
  readonly giveUpMs: number;
}

/** What the sender thread starts with. */
export interface ThreadData {
  readonly port: MessagePort;
  /** Counts receipts, so that a main thread without an event loop can sleep until the next one. */
  readonly receipts: Int32Array;
  /** The file from which `@grpc/grpc-js` resolves. */
  readonly resolveFrom: string;
}

/** One encoded export request. */
export interface Parcel {
  readonly id: number;
  readonly destination: Destination;
  readonly body: Uint8Array;
}

/** The answer to a parcel. A failure is a few words of ours and a code, never text from the collector. */
export interface Receipt {
  readonly id: number;
  readonly failure?: string;
}
