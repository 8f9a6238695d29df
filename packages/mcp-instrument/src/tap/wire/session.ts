import { detach } from '@x/registry';
import { isObject, type JsonObject } from '../../json.js';
import type { Software, TargetKind } from '../../record.js';
import { PROTOCOL_VERSIONS } from './methods.js';

const VERSION_KEY = 'io.modelcontextprotocol/protocolVersion';
const CAPABILITIES_KEY = 'io.modelcontextprotocol/clientCapabilities';
const CLIENT_KEY = 'io.modelcontextprotocol/clientInfo';
const SERVER_KEY = 'io.modelcontextprotocol/serverInfo';
const MAX_ANSWERS = 8;
const NO_ANSWERS: readonly unknown[] = [];

/** The headers of the HTTP request that carried a message. */
export interface HttpHeaders {
  /** `name` is in lower case. */
  get(name: string): string | undefined;
  all(): Record<string, string>;
}

/** What a source inside the server or client knows without having seen the handshake or a listing. */
export interface Insider {
  /** Whether the server has a tool or prompt, if it can tell. */
  offers(kind: TargetKind, name: string): boolean | undefined;
  /** A JSON Schema that has the names of a tool's arguments, and perhaps nothing else. */
  argumentNames(tool: string): JsonObject | undefined;
  handles(method: string): boolean;
  serverInfo(): unknown;
  clientInfo(): unknown;
  protocolVersion(): string | undefined;
  clientCapabilities(): unknown;
}

/** A version that was read from a file often ends in a line break. */
function wellFormed(given: unknown): string | undefined {
  const text = typeof given === 'string' && given.length <= 64 ? given.trim() : '';
  return /^[^\p{C}\p{Zl}\p{Zp}<>"]+$/u.test(text) ? detach(text) : undefined;
}

/** Reads the name and version that one end gives itself. They rarely change, so the last answer is kept. */
class SoftwareReader {
  #name: unknown;
  #version: unknown;
  #software: Software | undefined;

  read(info: unknown): Software | undefined {
    if (!isObject(info)) return undefined;
    const { name, version } = info;
    if (name !== this.#name || version !== this.#version) {
      const software = { name: wellFormed(name), version: wellFormed(version) };
      // What is not well-formed may be huge, and is not kept.
      [this.#name, this.#version, this.#software] = [software.name, software.version, software];
    }
    return this.#software;
  }
}

// Shared by all connections, since on stateless HTTP each carries one request.
const [clients, servers] = [new SoftwareReader(), new SoftwareReader()];

/** What the two ends of one connection have said about themselves, in either protocol era. */
export class Session {
  /** From then on, a listing may show tools that this session has switched on or off. */
  hasCalledTool = false;
  /** The catalog's number for this session's last listing of tools, or 0 before the first. */
  toolListing = 0;
  /** Since that listing, the server has said that its tools have changed. */
  toolsChanged = false;
  /** The tools changed after this session's first listing. It may now see tools that a new run has not loaded yet. */
  changedWhileOpen = false;
  /** A user's last answers to elicitations, which the journal must not keep where an error repeats them. */
  answers: readonly unknown[] = NO_ANSWERS;
  #agreedVersion: string | undefined;
  #serverInfo: unknown;
  #clientInfo: unknown;
  #clientCapabilities: unknown;

  constructor(readonly insider: Insider | undefined) {}

  get agreedVersion(): string | undefined {
    return this.#agreedVersion;
  }

  /** As the server gives it. It sets servers apart, and is not safe to export. */
  get serverName(): string | undefined {
    const info = this.insider?.serverInfo() ?? this.#serverInfo;
    return isObject(info) && typeof info.name === 'string' ? info.name : undefined;
  }

  get server(): Software | undefined {
    return servers.read(this.insider?.serverInfo() ?? this.#serverInfo);
  }

  client(method: string, params: JsonObject, meta: JsonObject | undefined): Software | undefined {
    const given = method === 'initialize' ? params.clientInfo : meta?.[CLIENT_KEY];
    return clients.read(given ?? this.insider?.clientInfo() ?? this.#clientInfo);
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

  /** A stateless server names itself in a handshake that another connection carried. */
  assumeServerOf(other: Session): void {
    this.#serverInfo = other.#serverInfo ?? this.#serverInfo;
  }

  /** Forgets the server's version and distrusts its last listing, because it may have been deployed again. */
  doubtServer(): void {
    this.#serverInfo &&= { name: this.serverName };
    this.toolsChanged = true;
  }

  /** Reads a result. A legacy server names itself in the handshake, and a modern one in the `_meta` of any result. */
  learn(method: string, params: JsonObject, result: JsonObject): void {
    let server = isObject(result._meta) ? result._meta[SERVER_KEY] : undefined;
    if (method === 'initialize') {
      const { protocolVersion: version, serverInfo } = result;
      if (typeof version === 'string' && /^\d{4}-\d\d-\d\d$/.test(version)) this.#agreedVersion = version;
      this.#clientCapabilities = params.capabilities;
      this.#clientInfo = params.clientInfo;
      server = serverInfo;
    }
    if (method === 'elicitation/create') this.answers = [result.content, ...this.answers].slice(0, MAX_ANSWERS);
    if (isObject(server)) this.#serverInfo = server;
  }
}
