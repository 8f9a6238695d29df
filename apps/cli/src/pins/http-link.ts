import { setTimeout as sleep } from 'node:timers/promises';
import {
  SdkHttpError,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
  type JSONRPCMessage,
  type Transport,
} from '@modelcontextprotocol/client';
import { escaped } from '@x/mcp-instrument/internal';
import { Stop } from '../command.js';
import { Refusal, type Channel, type Dial, type Link } from './channel.js';

const GOODBYE_MS = 1000;

function adviceOn(status: number): string {
  if (status === 401 || status === 403) return " Give credentials with --header 'Authorization: Bearer TOKEN'.";
  if (status >= 300 && status < 400) return ' A redirect to another origin is not followed, so give that URL.';
  return status === 404 || status === 405 ? " Check the URL's path, which is often /mcp." : '';
}

/** The SDK's own messages quote bodies and URLs, which may hold secrets. */
function explained(error: unknown): Stop {
  if (error instanceof Stop) return error;
  const status = error instanceof SdkHttpError ? error.status : error instanceof SseError ? error.code : undefined;
  if (status === undefined || status < 300) return new Refusal("The server's reply is not MCP. Check the URL.");
  const message = `The server answered with HTTP ${status}.${adviceOn(status)}`;
  return [400, 404, 405].includes(status) ? new Refusal(message) : new Stop(message);
}

function unreachable(error: unknown): Stop {
  const { code, message = 'unknown error' } = ((error as Error).cause ?? {}) as Partial<NodeJS.ErrnoException>;
  return new Stop(`The server cannot be reached (${escaped(code ?? message)}).`);
}

/** A `fetch` that stops reading once the channel has had enough. */
const meteredFetch =
  (channel: Channel): typeof fetch =>
  async (url, init) => {
    const response = await fetch(url, init).catch((error: unknown) => Promise.reject(unreachable(error)));
    const meter = new TransformStream<Uint8Array, Uint8Array>({
      transform: (chunk, out) => (channel.admit(chunk.length) ? out.enqueue(chunk) : out.terminate()),
    });
    return response.body ? new Response(response.body.pipeThrough(meter), response) : response;
  };

function linkOver(transport: Transport, channel: Channel): Link {
  transport.onmessage = (message) => channel.receive(message);
  let started: Promise<void> | undefined;
  return {
    async send(message) {
      const { id, method } = message;
      const onRequestStreamEnd = () => {
        if (method !== undefined && channel.awaits(id))
          channel.fail(new Stop(`The server closed its reply to ${channel.step} without an answer.`));
      };
      try {
        await (started ??= transport.start());
        await transport.send(message as JSONRPCMessage, { onRequestStreamEnd });
      } catch (error) {
        throw explained(error);
      }
    },
    agreed: (version) => transport.setProtocolVersion?.(version),
    async close() {
      if (transport instanceof StreamableHTTPClientTransport) {
        const ended = transport.terminateSession().catch(() => undefined);
        await Promise.race([ended, sleep(GOODBYE_MS, undefined, { ref: false })]);
      }
      await transport.close();
    },
  };
}

/** The ways to reach a URL, in the order to try them: each transport, with and without a trailing slash that may be a slip. */
export function httpDials(target: URL, headers: Headers): Dial[] {
  const trimmed = Object.assign(new URL(target), { pathname: target.pathname.replace(/\/$/, '') });
  const urls = trimmed.href === target.href ? [target] : [target, trimmed];
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- Servers with only the old transport are still in use.
  return [StreamableHTTPClientTransport, SSEClientTransport].flatMap((Kind) =>
    urls.map((url): Dial => (channel) => {
      const options = { fetch: meteredFetch(channel), requestInit: { headers: Object.fromEntries(headers) } };
      return linkOver(new Kind(url, options), channel);
    }),
  );
}
