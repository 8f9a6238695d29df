import { isObject, type JsonObject } from '../../json.js';
import type { HttpHeaders, TargetKind } from './exchange.js';
import { PROTOCOL_VERSIONS } from './methods.js';

const META = 'io.modelcontextprotocol/';
const [VERSION_KEY, CAPABILITIES_KEY, SERVER_KEY] = [
  `${META}protocolVersion`,
  `${META}clientCapabilities`,
  `${META}serverInfo`,
];

/** What a source inside the server or client knows without having seen the handshake or a listing. */
export interface Insider {
  /** Whether the server has a tool or prompt, if it can tell. */
  offers(kind: TargetKind, name: string): boolean | undefined;
  handles(method: string): boolean;
  serverName(): string | undefined;
  protocolVersion(): string | undefined;
  clientCapabilities(): unknown;
}

/** What the two ends of one connection have said about themselves, in either protocol era. */
export class Session {
  /** From then on, a listing may show tools that this session has switched on or off. */
  hasCalledTool = false;
  #agreedVersion: string | undefined;
  #serverName: string | undefined;
  #clientCapabilities: unknown;

  constructor(readonly insider: Insider | undefined) {}

  get agreedVersion(): string | undefined {
    return this.#agreedVersion;
  }

  get serverName(): string | undefined {
    return this.insider?.serverName() ?? this.#serverName;
  }

  /** The version in use. One that a client merely claims counts only if it is a real one. */
  protocolVersion(meta: JsonObject | undefined, headers: HttpHeaders | undefined): string | undefined {
    const agreed = this.#agreedVersion ?? this.insider?.protocolVersion();
    if (agreed) return agreed;
    const claimed = meta?.[VERSION_KEY] ?? headers?.get('mcp-protocol-version');
    return PROTOCOL_VERSIONS.has(claimed) ? (claimed as string) : undefined;
  }

  clientCapabilities(meta: JsonObject | undefined): unknown {
    return meta?.[CAPABILITIES_KEY] ?? this.insider?.clientCapabilities() ?? this.#clientCapabilities;
  }

  /** Reads a result. A legacy server names itself in the handshake, and a modern one in the `_meta` of any result. */
  learn(method: string, params: JsonObject, result: JsonObject): void {
    let server = isObject(result._meta) ? result._meta[SERVER_KEY] : undefined;
    if (method === 'initialize') {
      const { protocolVersion: version, serverInfo } = result;
      if (typeof version === 'string' && /^\d{4}-\d\d-\d\d$/.test(version)) this.#agreedVersion = version;
      this.#clientCapabilities = params.capabilities;
      server = serverInfo;
    }
    if (isObject(server) && typeof server.name === 'string') this.#serverName = server.name;
  }
}
