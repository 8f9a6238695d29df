// Each chunk that a socket reads is a new buffer. V8 collects young garbage by how much of its own heap is used, which large
// messages hardly touch, so their buffers would pile up until it collects the whole heap: about once in ten megabytes, and
// at a greater cost than all our reading. Collecting the young garbage in time frees them for far less.
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { guard } from '@x/mcp-instrument/internal';

const EVERY_BYTES = 4 * 1024 * 1024;

type Collect = (options: { type: 'minor' }) => void;

let collect: Collect | undefined;
let pending = 0;

function collectYoung(): void {
  if (!collect) {
    setFlagsFromString('--expose-gc');
    collect = runInNewContext('gc') as Collect;
    setFlagsFromString('--no-expose-gc');
  }
  collect({ type: 'minor' });
}

/** Notes that the buffers of a large message are about to become garbage. */
export function discarding(bytes: number): void {
  if ((pending += bytes) < EVERY_BYTES) return;
  pending = 0;
  setImmediate(() => guard('Freeing memory', collectYoung)).unref();
}
