// The sender thread's program. The build turns it into the string SENDER_THREAD_SOURCE.
import type * as Grpc from '@grpc/grpc-js';
import { createRequire } from 'node:module';
import { workerData } from 'node:worker_threads';
import type { Destination } from '../../telemetry/otlp/destination.js';
import { overHttp } from '../../telemetry/otlp/http.js';
import { deliver, type Attempt } from '../../telemetry/otlp/retry.js';
import type { Signal } from '../../telemetry/settings/table.js';
import { overGrpc } from './grpc-client.js';
import { httpClient } from './http-client.js';
import type { Parcel, Receipt, ThreadData } from './messages.js';

const { port, receipts, resolveFrom, proxyEnv } = workerData as ThreadData;
const attempts: Partial<Record<Signal, Attempt>> = {};

function createAttempt(destination: Destination): Attempt {
  if (destination.protocol !== 'grpc') return overHttp(destination, httpClient(destination, proxyEnv));
  return overGrpc(createRequire(resolveFrom)('@grpc/grpc-js') as typeof Grpc, destination);
}

function post(receipt: Receipt): void {
  port.postMessage(receipt);
  Atomics.add(receipts, 0, 1);
  Atomics.notify(receipts, 0);
}

async function send({ id, destination, body }: Parcel): Promise<Receipt> {
  try {
    const attempt = (attempts[destination.signal] ??= createAttempt(destination));
    const onRetry = (failure: string) => post({ id, failure, retrying: true });
    return { id, failure: await deliver(attempt, body, destination.timeoutMs, onRetry) };
  } catch {
    return { id, failure: 'the exporter could not be set up' };
  }
}

port.on('message', (parcel: Parcel) => void send(parcel).then(post));
