import { spawn, type ChildProcessByStdio } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';

/** The demo's client: one connection to a stdio server. Once the server has gone, every request ends at once. */
export class Session {
  readonly ended: Promise<unknown>;
  open = true;
  readonly #child: ChildProcessByStdio<Writable, Readable, null>;
  readonly #waiting = new Map<number, () => void>();
  #lastId = 0;

  constructor([program = '', ...args]: readonly string[]) {
    // Made-up traffic must not reach the user's own backend or store.
    const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^OTEL_/i.test(name)));
    this.#child = spawn(program, args, { env, stdio: ['pipe', 'pipe', 'inherit'] });
    this.#child.stdin.on('error', () => undefined);
    createInterface(this.#child.stdout).on('line', (line) => {
      const { id } = JSON.parse(line) as { id: number };
      this.#waiting.get(id)?.();
      this.#waiting.delete(id);
    });
    this.ended = once(this.#child, 'close').finally(() => {
      this.open = false;
      for (const resolve of this.#waiting.values()) resolve();
    });
  }

  async greet(): Promise<void> {
    const clientInfo = { name: 'demo-agent', version: '2.1.0' };
    await this.#request('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
    this.#send({ method: 'notifications/initialized' });
    await this.#request('tools/list', {});
  }

  call(caller: string, name: string, given: Record<string, string>): Promise<void> {
    return this.#request('tools/call', { name, arguments: given, _meta: { threadId: caller } });
  }

  async close(): Promise<void> {
    this.#child.stdin.end();
    await this.ended;
  }

  async #request(method: string, params: object): Promise<void> {
    if (!this.open) return;
    const id = ++this.#lastId;
    this.#send({ id, method, params });
    await new Promise<void>((resolve) => this.#waiting.set(id, resolve));
  }

  #send(message: object): void {
    this.#child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  }
}
