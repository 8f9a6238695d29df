import { STATUS_CODES, type ClientRequest, type IncomingMessage, type ServerResponse } from 'node:http';
import { MAX_READ_BYTES } from '../messages/message-buffer.js';
import { relay } from '../relay.js';
import type { ExchangeTap } from './exchange-tap.js';
import { headersToClient, headersToTarget } from './headers.js';
import type { Upstream } from './upstream.js';

/** Has an exchange's tap take a step soon, as of now or of `at`. `bytes` is how much the step keeps in memory until then. */
export type Look = (step: (tap: ExchangeTap) => void, bytes?: number, at?: number) => void;

/** Answers in the proxy's own name. */
export function refuse(response: ServerResponse, status: number, reason: string): void {
  response.writeHead(status, STATUS_CODES[status], { 'content-type': 'text/plain' });
  response.end(`mcp-instrument: ${reason}\n`);
}

/** Passes one request to the target and its response back, and shows each part to the tap afterwards. */
export class Forwarding {
  #outgoing: ClientRequest | undefined;
  /** Only while the request may have to be sent to a second path. */
  #retry: { readonly path: string; readonly body: Buffer[]; size: number } | undefined;

  constructor(
    private readonly upstream: Upstream,
    private readonly request: IncomingMessage,
    private readonly response: ServerResponse,
    private readonly look: Look,
  ) {}

  start(): void {
    const { request, response, look } = this;
    const [path, second] = this.upstream.pathsFor(request.url ?? '');
    if (second !== undefined) this.#retry = { path: second, body: [], size: 0 };
    const outgoing = this.#send(path, second !== undefined);
    let lastChunkAt: number | undefined;
    relay(request, outgoing, (chunk, at) => {
      lastChunkAt = at;
      if (this.#retry && (this.#retry.size += chunk.length) > MAX_READ_BYTES) this.#retry = undefined;
      this.#retry?.body.push(chunk);
      look((tap) => tap.fromClient(chunk), chunk.length, at);
    });
    request.on('end', () => outgoing.end()).on('close', () => look((tap) => tap.requestEnded(), 0, lastChunkAt));
    response.on('close', () => {
      if (!response.writableFinished) look((tap) => tap.clientLeft());
      if (!response.writableFinished || !request.readableEnded) this.#outgoing?.destroy();
    });
  }

  #send(path: string, onTrial: boolean): ClientRequest {
    const { request, upstream } = this;
    const outgoing = upstream.request(request.method, path, headersToTarget(request, upstream.target));
    outgoing.on('error', (error) => outgoing === this.#outgoing && this.#fail(error));
    outgoing.on('response', (reply) => {
      if (onTrial && reply.statusCode !== 404) upstream.found(path);
      if (this.#retry && reply.statusCode === 404) this.#sendAgain();
      else this.#passBack(reply);
    });
    return (this.#outgoing = outgoing);
  }

  #sendAgain(): void {
    this.#outgoing?.destroy();
    this.#outgoing = undefined;
    this.#afterUpload(() => {
      const retry = this.#retry;
      this.#retry = undefined;
      if (retry) this.#send(retry.path, true).end(Buffer.concat(retry.body));
      else this.#fail(new Error('The request is too large to send again.'));
    });
  }

  /** A client that is still sending would see a broken connection in place of the 502. */
  #fail(error: NodeJS.ErrnoException): void {
    this.#afterUpload(() => {
      if (this.response.headersSent) return;
      refuse(this.response, 502, `The target did not answer (${error.code ?? error.message}).`);
      this.look((tap) => tap.targetFailed(error));
    });
  }

  #afterUpload(work: () => void): void {
    const ifStillWanted = () => {
      if (!this.response.destroyed) work();
    };
    if (this.request.readableEnded) ifStillWanted();
    else this.request.on('end', ifStillWanted);
  }

  #passBack(reply: IncomingMessage): void {
    const { response, look } = this;
    this.#retry = undefined;
    try {
      response.sendDate = false;
      response.writeHead(reply.statusCode ?? 0, reply.statusMessage, headersToClient(reply, this.upstream.target));
    } catch (error) {
      // Node reads some status lines that it refuses to write.
      reply.destroy();
      this.#fail(error as Error);
      return;
    }
    let silent = true;
    // A stream's headers go out at once, but together with its first event if that is here already.
    if (reply.headers['content-length'] === undefined) setImmediate(() => silent && response.flushHeaders());
    look((tap) => tap.responded(reply));
    relay(reply, response, (chunk, at) => {
      silent = false;
      look((tap) => tap.fromTarget(chunk), chunk.length, at);
    });
    reply.on('end', () => {
      silent = false;
      response.end();
      look((tap) => tap.responseEnded());
    });
    reply.on('error', () => {
      // The client must see the cut too, after all that came before it.
      response.socket?.destroySoon();
      look((tap) => tap.targetFailed());
    });
  }
}
