import { warnOnce } from '../../diagnostics.js';
import type { Destination } from '../otlp/destination.js';
import type { Environment } from './environment.js';
import type { Signal } from './table.js';

const EXPORT_TIMEOUT = {
  TRACES: 'BSP_EXPORT_TIMEOUT',
  LOGS: 'BLRP_EXPORT_TIMEOUT',
  METRICS: 'METRIC_EXPORT_TIMEOUT',
} as const;
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** Where one signal goes: `off` if the user said so, `broken` after a diagnostic. */
export function readDestination(all: Environment, signal: Signal): Destination | 'console' | 'off' | 'broken' {
  const env = all.of(signal);
  if (!env.get(`${signal}_ENABLED`)) return 'off';
  const protocol = env.get('PROTOCOL');
  if (protocol === 'console') return protocol;

  const tls = readTls(env);
  const url = readUrl(env, `localhost:${protocol === 'grpc' ? 4317 : 4318}`, Object.values(tls).some(Boolean));
  if (env.broken) return 'broken';
  if (protocol !== 'grpc' && !env.isOverridden('ENDPOINT')) {
    const base = url.pathname.replace(/(\/v1\/(traces|logs|metrics))?\/*$/, '');
    url.pathname = `${base}/v1/${signal.toLowerCase()}`;
  }
  return {
    signal,
    protocol,
    url: url.href,
    variable: env.variable('ENDPOINT'),
    headers: env.get('HEADERS') ?? {},
    gzip: readGzip(env),
    tls,
    timeoutMs: Math.min(Math.ceil(env.get('TIMEOUT') * 1000), env.get(EXPORT_TIMEOUT[signal])),
  };
}

function readUrl(env: Environment, defaultAddress: string, hasCertificates: boolean): URL {
  const { scheme, rest } = env.get('ENDPOINT') ?? { rest: defaultAddress };
  const local = LOOPBACK.test(new URL(`http://${rest}`).hostname);
  const plain = env.get('INSECURE') ?? (local && !hasCertificates);
  const url = new URL(`${scheme ?? (plain ? 'http' : 'https')}://${rest}`);
  if (hasCertificates && url.protocol === 'http:') {
    const cause = env.variable(scheme ? 'ENDPOINT' : 'INSECURE');
    const message = `${cause} asks for plain text, so the certificates are not used. Give an https endpoint for TLS.`;
    warnOnce('OTEL_MCP_INVALID_SETTING', message, `${cause} plain`);
  }
  return url;
}

function readTls(env: Environment): Destination['tls'] {
  const tls = { ca: env.get('CERTIFICATE'), cert: env.get('CLIENT_CERTIFICATE'), key: env.get('CLIENT_KEY') };
  if (!env.broken && !tls.cert !== !tls.key) {
    env.broken = true;
    const pair = `${env.variable('CLIENT_CERTIFICATE')} and ${env.variable('CLIENT_KEY')}`;
    warnOnce('OTEL_MCP_INVALID_SETTING', `Set both ${pair}, or neither. Signals that use them are not exported.`, pair);
  }
  return tls;
}

function readGzip(env: Environment): boolean {
  const compression = env.get('COMPRESSION');
  if (compression === 'deflate') {
    const variable = env.variable('COMPRESSION');
    const message = `OTLP has only gzip, which is used in place of what ${variable} asks for. Set it to gzip.`;
    warnOnce('OTEL_MCP_COMPRESSION', message, variable);
  }
  return compression !== 'none';
}
