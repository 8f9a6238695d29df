import type { Signal } from '../settings/table.js';

/** Where and how one signal is sent. */
export interface Destination {
  readonly signal: Signal;
  readonly protocol: 'http/protobuf' | 'http/json' | 'grpc';
  readonly url: string;
  /** The variable that sets the endpoint. Diagnostics name it, because the URL may hold a credential. */
  readonly variable: string;
  readonly headers: Record<string, string>;
  readonly gzip: boolean;
  readonly tls: { readonly ca?: string; readonly cert?: string; readonly key?: string };
  /** How long to wait for the collector, retries included. */
  readonly timeoutMs: number;
}
