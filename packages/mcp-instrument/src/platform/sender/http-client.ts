import http from 'node:http';
import https from 'node:https';
import { gzipSync } from 'node:zlib';
import type { Destination } from '../../telemetry/otlp/destination.js';
import type { Post } from '../../telemetry/otlp/http.js';

/** Posts with `node:http`, because `fetch` takes no certificates. */
export function httpClient({ url, tls, gzip }: Destination, proxyEnv: object | undefined): Post {
  const { Agent, request } = url.startsWith('https:') ? https : http;
  const options = { keepAlive: true, maxSockets: 8, proxyEnv, ...tls };
  const agent = new Agent(options);
  return (body, headers, signal) =>
    new Promise((resolve, reject) => {
      // A request that still waits for a socket or a proxy's tunnel does not report its abort.
      signal.addEventListener('abort', reject);
      request(url, { method: 'POST', agent, headers, signal }, (reply) =>
        resolve({ status: reply.statusCode ?? 0, body: reply, header: (name) => reply.headers[name] }),
      )
        .on('error', reject)
        .on('close', () => signal.removeEventListener('abort', reject))
        .end(gzip ? gzipSync(body) : body);
    });
}
