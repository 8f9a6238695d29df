import { appendFileSync, mkdtempSync, utimesSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const FILE_BYTES = 8 << 20;
const FULL_BYTES = 256 << 20;
const FULL_SPAN_MS = 6 * 86_400_000;

export const MAIN = join(import.meta.dirname, '../../cli/dist/main.mjs');
/** Preloaded, it prints a process's peak memory in KB as its last line. */
export const PRINT_PEAK = 'data:text/javascript,process.on("exit",()=>console.log(process.resourceUsage().maxRSS))';

/** A journal of 50 tools and 1,000 callers, in which one call in 21 fails, in one of 200 ways. */
export class Journal {
  readonly folder = mkdtempSync(join(tmpdir(), 'x-bench-'));
  calls = 0;
  bytes = 0;

  add(count: number, at: number): void {
    let text = '';
    for (const end = this.calls + count; this.calls < end; this.calls++) {
      const n = this.calls;
      const fingerprint = String(n % 200).padStart(16, 'f');
      const message = `Order <*> failed in step ${n % 200}`;
      const failure =
        n % 21 === 0
          ? { fingerprint, category: 'internal', channel: 'execution', origin: 'thrown', message }
          : undefined;
      const who = { caller: `caller-${n % 1000}`, callerSource: 'session', client: 'agent', clientVersion: '1.0.0' };
      const what = {
        method: 'tools/call',
        tool: `tool_${n % 50}`,
        transport: 'stdio',
        ms: (n % 977) / 7,
        size: n % 5000,
      };
      const outcome = failure ? 'error' : 'success';
      text += `${JSON.stringify({ v: 1, type: 'request', at, server: 'shop', version: '1.0.0', side: 'command', ...what, outcome, ...who, failure })}\n`;
    }
    const id = String(Math.floor(this.bytes / FILE_BYTES)).padStart(8, '0');
    const file = join(this.folder, `mcp-journal-v1-0000000000000-${id}.jsonl`);
    appendFileSync(file, text);
    utimesSync(file, at / 1000, at / 1000);
    this.bytes += text.length;
  }

  /** Adds six days of calls, up to the size at which a journal is cut. */
  fill(): void {
    while (this.bytes < FULL_BYTES) this.add(1000, Date.now() - FULL_SPAN_MS * (1 - this.bytes / FULL_BYTES));
  }
}
