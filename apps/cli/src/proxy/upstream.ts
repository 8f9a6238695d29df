import http, { type ClientRequest, type RequestOptions } from 'node:http';
import https from 'node:https';
import { urlToHttpOptions } from 'node:url';

/** Many servers close an idle connection after 5 s, and a request sent just then would fail. Busy ones have no limit. */
const IDLE_MS = 4000;

/** The way to the one target. */
export class Upstream {
  readonly #request: typeof http.request;
  readonly #options: RequestOptions;
  /** The path under which the target answers. Unknown at first if it was given with a trailing slash, which may be a slip. */
  #path: string | undefined;

  constructor(readonly target: URL) {
    const { request, Agent } = target.protocol === 'https:' ? https : http;
    const { hostname, port } = urlToHttpOptions(target);
    this.#request = request;
    this.#options = { hostname, port, agent: new Agent({ keepAlive: true, timeout: IDLE_MS }) };
    if (!/.\/$/.test(target.pathname)) this.#path = target.pathname;
  }

  /** Where a request goes, and where it goes next if that is not found. Only the target's own path gets its query. */
  pathsFor(url: string): readonly [first: string, second?: string] {
    const { pathname, search } = this.target;
    const own = url.startsWith(`${pathname}?`) ? url.slice(pathname.length + 1) : undefined;
    if (url !== pathname && own === undefined) return [url];
    const paths = this.#path === undefined ? [pathname, pathname.slice(0, -1)] : [this.#path];
    const query = own === undefined ? search : `?${[search.slice(1), own].filter(Boolean).join('&')}`;
    return paths.map((path) => path + query) as [string, string?];
  }

  /** One of the two paths has been answered, so the other is not tried again. */
  found(path: string): void {
    this.#path ??= path.split('?', 1)[0];
  }

  request(method: string | undefined, path: string, headers: readonly string[]): ClientRequest {
    return this.#request({ ...this.#options, method, path, headers });
  }
}
