import type { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { ObservingFlags } from '../observe/flags.js';
import { startObservation } from '../observe/observation.js';
import { relay } from '../relay.js';
import type { Exit, ServerProcess } from './server-process.js';
import { serviceNameOf } from './service-name.js';
import { StdioTap } from './stdio-tap.js';

/** All has to be over before an SDK client kills us, 4 s after it closed our stdin. */
const STOP_WITHIN_MS = 3700;
const LEAST_FLUSH_MS = 500;
const MOST_FLUSH_MS = 2000;
/** A process that has left the server's group may hold its stdout open for ever. */
const LAST_OUTPUT_MS = 200;

/** Reads what a server that has exited left in its pipe, however slow the client is. The pipe's size bounds that. */
async function readRest(pipe: Readable): Promise<void> {
  pipe.on('pause', () => pipe.resume()).resume();
  await Promise.race([finished(pipe).catch(() => undefined), sleep(LAST_OUTPUT_MS).then(() => nextTurn())]);
  pipe.destroy();
}

function flushTime({ stoppingSince = performance.now() }: ServerProcess): number {
  return Math.min(Math.max(stoppingSince + STOP_WITHIN_MS - performance.now(), LEAST_FLUSH_MS), MOST_FLUSH_MS);
}

/** Joins our stdin and stdout to the server's, until it has exited and its output has gone out. */
export async function observedRun(
  server: ServerProcess,
  command: readonly string[],
  flags: ObservingFlags,
): Promise<Exit> {
  const { stdin, stdout } = process;
  const observation = await startObservation(flags, {
    serviceName: serviceNameOf(command),
    get shutdownTimeoutMs() {
      return flushTime(server);
    },
  });
  const tap = observation.monitor && new StdioTap(observation.monitor);
  const look = (step: (tap: StdioTap) => void, bytes?: number) => tap && observation.later(() => step(tap), bytes);
  const output = server.takeOutput();
  let clientLeft = false;

  function onClientLeft() {
    clientLeft = true;
    server.endInput();
    look((it) => it.clientEnded());
    // Some clients kill a server soon after this, with no signal that we could catch.
    observation.flush();
  }

  relay(stdin, server.stdin, (chunk) => look((it) => it.fromClient(chunk), chunk.length));
  relay(output, stdout, (chunk) => look((it) => it.fromServer(chunk), chunk.length));
  stdin.on('end', onClientLeft).on('error', onClientLeft);
  // The server learns that nobody reads any more just as it would without us.
  stdout.on('error', () => output.destroy());

  const exit = await server.exited;
  await Promise.all([readRest(output), server.stderr && readRest(server.stderr)]);
  stdin.pause();
  look((it) => it.serverEnded(clientLeft && exit.code === 0));
  // A client that is slow to read may lose patience and kill us.
  if (stdout.writableLength > 0) observation.flush();
  await Promise.all([new Promise((resolve) => stdout.write('', resolve)), observation.settle()]);
  return exit;
}
