// What the commands that serve HTTP share.
import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { quoted, Stop } from './command.js';
import { asHostname } from './proxy/gate.js';

const STOPPING = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export function parsePort(text = '0'): number {
  if (/^\d{1,5}$/.test(text) && Number(text) < 65_536) return Number(text);
  throw new Stop(`--port must be a number from 0 to 65535, not ${quoted(text)}.`);
}

/** Gives the origin under which a client on this machine reaches the server. */
export async function listen(server: Server, host: string, port: number): Promise<string> {
  await once(server.listen(port, host.replace(/^\[(.*)\]$/, '$1')), 'listening').catch((error: unknown) => {
    const { code = 'unknown error' } = error as NodeJS.ErrnoException;
    const cause = code === 'EADDRINUSE' ? 'It is in use.' : `(${code})`;
    throw new Stop(`Cannot listen on port ${port} of ${quoted(host)}. ${cause}`, 1);
  });
  const bound = server.address() as AddressInfo;
  return `http://${['0.0.0.0', '::'].includes(bound.address) ? '127.0.0.1' : asHostname(bound.address)}:${bound.port}`;
}

/** Resolves when the command is told to stop. */
export const stopSignal = (): Promise<NodeJS.Signals> =>
  new Promise((resolve) => STOPPING.forEach((signal) => process.once(signal, resolve)));
