import { randomBytes, timingSafeEqual } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { join } from 'node:path';
import { NAME, Stop } from '../command.js';
import { Gate } from '../proxy/gate.js';
import type { Api } from './api.js';
import { jsonForPage } from './page-text.js';

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
];

const HEADERS = {
  'Content-Security-Policy': POLICY.join('; '),
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Cross-Origin-Opener-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
  'Referrer-Policy': 'no-referrer',
  'Cache-Control': 'no-store',
};

const FILES = [
  ['/', 'index.html', 'text/html'],
  ['/page.js', 'page.js', 'text/javascript'],
  ['/page.css', 'page.css', 'text/css'],
  ['/icon.svg', 'icon.svg', 'image/svg+xml'],
] as const;

interface Reply {
  readonly status: number;
  readonly body: string;
  readonly type?: string;
  readonly headers?: Readonly<Record<string, string>>;
}

const newSecret = () => randomBytes(16).toString('hex');

function isSecret(given: string | null, secret: string | undefined): boolean {
  if (given === null || secret === undefined) return false;
  const [a, b] = [Buffer.from(given), Buffer.from(secret)];
  return a.length === b.length && timingSafeEqual(a, b);
}

/** Serves the page and its data to whoever has the token, and changes nothing. */
export class ViewServer {
  readonly http: Server = createServer((request, response) => void this.#serve(request, response));
  readonly #token = newSecret();
  readonly #gate = new Gate([], []);
  readonly #api: Api;
  readonly #files: ReadonlyMap<string, Reply>;
  #ticket: string | undefined;

  constructor(api: Api, pageFolder: string) {
    const read = (name: string) => readFileSync(join(pageFolder, name), 'utf8').replaceAll('__TOKEN__', this.#token);
    this.#api = api;
    this.#files = new Map(FILES.map(([path, name, type]) => [path, { status: 200, body: read(name), type }]));
  }

  get path(): string {
    return `/?token=${this.#token}`;
  }

  /** Leads to the page once. Other users of the machine can read a browser's command line, so the token stays out of it. */
  singleUsePath(): string {
    return `/?ticket=${(this.#ticket = newSecret())}`;
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const waiting = new AbortController();
    response.on('close', () => waiting.abort());
    const {
      status,
      body,
      type = 'text/plain',
      headers,
    } = await this.#reply(request, waiting.signal).catch((error: unknown): Reply => ({
      status: error instanceof Stop ? 400 : 500,
      body: (error as Error).message,
    }));
    response.writeHead(status, { ...HEADERS, 'Content-Type': `${type}; charset=utf-8`, ...headers }).end(body);
  }

  async #reply(request: IncomingMessage, signal: AbortSignal): Promise<Reply> {
    const {
      method,
      url = '',
      headers: { host = '', origin },
    } = request;
    // The proxy's gate lets in any page on this machine. Here only our own may ask.
    if (this.#gate.refusal(request) || (origin !== undefined && origin !== `http://${host}`))
      return { status: 403, body: 'This Host or Origin is not allowed.' };
    const [, path = '', search] = /^([^?]*)(.*)$/s.exec(url) ?? [];
    const query = new URLSearchParams(search);
    if (method === 'GET' && isSecret(query.get('ticket'), this.#ticket)) {
      this.#ticket = undefined;
      return { status: 303, body: '', headers: { Location: this.path } };
    }
    if (!isSecret(query.get('token'), this.#token))
      return { status: 401, body: `Open the whole address that ${NAME} view printed. Its token is new at each start.` };
    if (method !== 'GET' && method !== 'HEAD')
      return { status: 405, body: 'The viewer is read-only.', headers: { Allow: 'GET, HEAD' } };
    const answer = path.startsWith('/api/') && (await this.#api.answer(path.slice('/api/'.length), query, signal));
    if (answer) return { status: 200, body: jsonForPage(answer), type: 'application/json' };
    return this.#files.get(path) ?? { status: 404, body: 'There is no such page.' };
  }
}
