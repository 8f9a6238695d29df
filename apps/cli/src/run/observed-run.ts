import type { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { say } from '../command.js';
import { mayBeStopped, type ObservingFlags } from '../observe/flags.js';
import { relay } from '../relay.js';
import { LateTap } from './late-tap.js';
import type { Exit, ServerProcess } from './server-process.js';
import { serviceNameOf } from './service-name.js';

/** All has to be over before an SDK client kills us, 4 s after it closed our stdin. */
const STOP_WITHIN_MS = 3700;
const LEAST_FLUSH_MS = 500;
const MOST_FLUSH_MS = 2000;
/** A process that has left the server's group may hold its stdout open for ever. */
const LAST_OUTPUT_MS = 200;
/** How long a client that has signalled us, and does not read, can keep us after the server has gone. */
const LINGER_MS = 1000;

/** Reads what a server that has exited left in its pipe, however slow the client is. The pipe's size bounds that. */
async function readRest(pipe: Readable): Promise<void> {
  pipe.on('pause', () => pipe.resume()).resume();
  await Promise.race([finished(pipe).catch(() => undefined), sleep(LAST_OUTPUT_MS).then(() => nextTurn())]);
  pipe.destroy();
}

function flushTime({ stoppingSince = performance.now() }: ServerProcess): number {
  return Math.min(Math.max(stoppingSince + STOP_WITHIN_MS - performance.now(), LEAST_FLUSH_MS), MOST_FLUSH_MS);
}

async function loadTap(server: ServerProcess, command: readonly string[], flags: ObservingFlags) {
  const [{ startObservation }, { StdioTap }] = await Promise.all([
    import('../observe/observation.js'),
    import('./stdio-tap.js'),
  ]);
  const observation = await startObservation(flags, {
    serviceName: serviceNameOf(command),
    get shutdownTimeoutMs() {
      return flushTime(server);
    },
  });
  return { observation, tap: observation.monitor && new StdioTap(observation.monitor) };
}

/** Joins our stdin and stdout to the server's, until it has exited and its output has gone out. */
export async function observedRun(
  server: ServerProcess,
  command: readonly string[],
  flags: ObservingFlags,
): Promise<Exit> {
  const { stdin, stdout } = process;
  const late = new LateTap(() => loadTap(server, command, flags));
  const overdue = Promise.all([server.exited, server.askedToStop]).then(([exit]) => sleep(LINGER_MS, exit));
  // A config file may wait for ever.
  const interrupted = mayBeStopped(flags) && (await Promise.race([late.load().then(() => undefined), overdue]));
  if (interrupted) return interrupted;

  const output = server.takeOutput();
  let clientLeft = false;
  function onClientLeft() {
    clientLeft = true;
    server.endInput();
    late.look((tap) => tap.clientEnded());
    // Some clients kill a server soon after this, with no signal that we could catch.
    late.load().then(
      (observation) => observation.flush(),
      () => undefined,
    );
  }
  relay(stdin, server.stdin, (chunk, at) => late.look((tap) => tap.fromClient(chunk), chunk.length, at));
  relay(output, stdout, (chunk, at) => late.look((tap) => tap.fromServer(chunk), chunk.length, at));
  output.once('data', () => late.serverSpoke());
  stdin.on('end', onClientLeft).on('error', onClientLeft);
  // The server learns that nobody reads any more just as it would without us.
  stdout.on('error', () => output.destroy());

  const exit = await server.exited;
  const [stopping, signalled] = [server.stoppingSince !== undefined, server.wasSignalled];
  await Promise.all([readRest(output), server.stderr && readRest(server.stderr)]);
  // A client that pipes in a few requests has closed stdin before a server that cannot start has failed.
  const neverAnswered = stdin.readableDidRead && !output.readableDidRead;
  const crashed = exit.code !== 0 && !signalled && (!stopping || neverAnswered);
  const orderly = (clientLeft as boolean) && exit.code === 0;
  late.look((tap) => tap.serverEnded(orderly));
  stdin.pause();
  const observation = await late.load().catch((error: unknown) => say(`Nothing was observed. ${String(error)}`));
  if (crashed) observation?.later(() => observation.monitor?.crashed(exit.code));
  // A client that is slow to read may lose patience and kill us.
  if (stdout.writableLength > 0) observation?.flush();
  await Promise.all([
    Promise.race([new Promise((resolve) => stdout.write('', resolve)), overdue]),
    observation?.settle(),
  ]);
  return exit;
}
