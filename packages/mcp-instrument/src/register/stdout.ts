type Write = (this: unknown, chunk: unknown, ...rest: unknown[]) => boolean;

/** A server's first reply is among the first things that it prints, also after a banner. */
const MAX_WRITES = 100;
const MAX_LINE_LENGTH = 1 << 18;

/** Shows `onLine` the first line of each early write to stdout that starts as a JSON object. Returns how to stop. */
export function watchStdout(onLine: (line: string) => void): () => void {
  const property = Object.getOwnPropertyDescriptor(process, 'stdout');
  let writesLeft = MAX_WRITES;
  let unwrap: (() => void) | undefined;

  function look(chunk: unknown) {
    if (--writesLeft <= 0) stop();
    if (!(typeof chunk === 'string' || Buffer.isBuffer(chunk)) || chunk.length > MAX_LINE_LENGTH) return;
    const [line] = chunk.toString().split('\n', 1);
    if (line?.startsWith('{')) onLine(line);
  }

  function wrap(stream: { write: Write }) {
    const original = stream.write;
    const write: Write = function (chunk, ...rest) {
      const result = original.call(this, chunk, ...rest);
      if (writesLeft > 0) look(chunk);
      return result;
    };
    stream.write = write;
    // If the host has wrapped ours in turn, ours stays and only passes writes on.
    unwrap = () => {
      if (stream.write === write) stream.write = original;
    };
  }

  function stop() {
    writesLeft = 0;
    unwrap?.();
  }

  if (!property?.get || !property.configurable) {
    wrap(process.stdout as { write: Write });
    return stop;
  }
  // Node opens the stream at its first use, and makes a pipe non-blocking then. A program that never uses it is spared that.
  Object.defineProperty(process, 'stdout', {
    ...property,
    get() {
      Object.defineProperty(process, 'stdout', property);
      if (writesLeft > 0) wrap(process.stdout as { write: Write });
      return process.stdout;
    },
  });
  return stop;
}
