import { Connection, HTTP, type Monitor } from '@x/mcp-instrument/internal';

/** Many clients never end their sessions. Past this, the one that has been silent longest is forgotten. */
const MAX_SESSIONS = 10_000;

/** A session that the target has accepted. */
export interface HttpSession {
  readonly id: string;
  /** Where its client posts. */
  readonly path: string;
  /** It is of the old HTTP+SSE transport, where the path names the session and one stream carries every reply. */
  readonly namedByPath: boolean;
  readonly connection: Connection;
  /** Its client has asked to end it. */
  leaving?: boolean;
}

/** No header can hold a line feed, so an id cannot pass for a path. */
const keyOf = ({ id, path, namedByPath }: Omit<HttpSession, 'connection'>) => (namedByPath ? `\n${path}` : id);

/** The sessions behind one proxy. Each has a connection, so that its messages meet whichever exchange carries them. */
export class Sessions {
  readonly #byKey = new Map<string, HttpSession>();
  readonly #source;
  readonly #lastSeen;

  constructor(monitor: Monitor) {
    this.#source = { role: 'server', observer: monitor } as const;
    this.#lastSeen = new Connection(this.#source, HTTP).session;
  }

  /** For an exchange outside any known session. */
  newConnection(): Connection {
    const connection = new Connection(this.#source, HTTP);
    connection.session.assumeServerOf(this.#lastSeen);
    connection.session.toolsChanged = this.#lastSeen.toolsChanged;
    return connection;
  }

  /** Keeps what the target has said of itself, for the exchanges that will not see it say so. */
  noteServer({ session }: Connection): void {
    this.#lastSeen.assumeServerOf(session);
  }

  noteListing(): void {
    this.#lastSeen.toolsChanged = false;
  }

  /** A target that was down has most often been deployed, so its version and its schemas are no longer known. */
  noteOutage(): void {
    this.#lastSeen.doubtServer();
  }

  /** The session that a request names, by its `Mcp-Session-Id` or else its path. */
  use(id: string | undefined, path: string): HttpSession | undefined {
    const key = keyOf({ id: id ?? '', path, namedByPath: id === undefined });
    const session = this.#byKey.get(key);
    if (session && this.#byKey.delete(key)) this.#byKey.set(key, session);
    return session;
  }

  /** Gives the session, unless another has its name. */
  add(session: HttpSession): HttpSession | undefined {
    if (this.#byKey.has(keyOf(session))) return undefined;
    if (this.#byKey.size >= MAX_SESSIONS) this.end(this.#byKey.values().next().value as HttpSession);
    this.#byKey.set(keyOf(session), session);
    return session;
  }

  end(session: HttpSession): void {
    if (this.#byKey.get(keyOf(session)) === session) this.#byKey.delete(keyOf(session));
    session.connection.close();
  }

  endAll(): void {
    for (const session of this.#byKey.values()) this.end(session);
  }
}
