import { createServer, type IncomingMessage } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { defineCommand, NAME, say, Stop } from '../command.js';
import { exitAs } from '../exit.js';
import { listen, parsePort, stopSignal } from '../listen.js';
import { checkObservingFlags, OBSERVING_FLAGS } from '../observe/flags.js';
import { startObservation } from '../observe/observation.js';
import { allDecoded } from '../proxy/body.js';
import { ExchangeTap } from '../proxy/exchange-tap.js';
import { Forwarding, refuse, type Look } from '../proxy/forward.js';
import { asHostname, Gate, isLoopback } from '../proxy/gate.js';
import { Sessions } from '../proxy/sessions.js';
import { parseTarget } from '../proxy/target.js';
import { Upstream } from '../proxy/upstream.js';

const LAST_DECODING_MS = 500;
const LAST_EXPORT_MS = 3000;

export default defineCommand(
  {
    usage: '--target URL [OPTIONS]',
    flags: {
      target: { value: 'URL', help: "The server's own URL." },
      port: { value: 'N', help: 'The port to listen on. Default: a free one.' },
      host: { value: 'ADDRESS', help: 'The address to listen on. Default: 127.0.0.1.' },
      'allow-host': { value: 'NAME', repeats: true, help: 'A name that clients may use for the proxy. May repeat.' },
      'allow-origin': { value: 'ORIGIN', repeats: true, help: 'A web origin that may call it. May repeat.' },
      ...OBSERVING_FLAGS,
    },
    examples: [
      `${NAME} proxy --target http://localhost:3000/mcp --port 3001`,
      `OTEL_MCP_ENABLED=true OTEL_MCP_PROTOCOL=console ${NAME} proxy --target https://mcp.example.com/mcp`,
    ],
  },
  async (flags) => {
    if (!flags.target) throw new Stop(`--target is missing, as in: ${NAME} proxy --target http://localhost:3000/mcp`);
    checkObservingFlags(flags);
    const [target, port] = [parseTarget(flags.target), parsePort(flags.port)];
    const host = flags.host ?? '127.0.0.1';
    if (isLoopback(target.hostname) && isLoopback(asHostname(host)) && target.port === String(port)) {
      throw new Stop("--port is the target's own port. Give the proxy another.");
    }
    const gate = new Gate([host, ...(flags['allow-host'] ?? [])], flags['allow-origin'] ?? []);
    const observation = await startObservation(flags, { serviceName: target.host, shutdownTimeoutMs: LAST_EXPORT_MS });
    const sessions = observation.monitor && new Sessions(observation.monitor);
    const upstream = new Upstream(target);

    function lookAt(request: IncomingMessage): Look {
      let tap: ExchangeTap | undefined;
      return (step, bytes, at) =>
        sessions && observation.later(() => step((tap ??= new ExchangeTap(sessions, request))), bytes, at);
    }

    const server = createServer({ requestTimeout: 0 }, (request, response) => {
      const refusal = gate.refusal(request);
      if (refusal) refuse(response, 403, refusal);
      else if (!request.url?.startsWith('/')) refuse(response, 400, 'It forwards to its one target only.');
      else new Forwarding(upstream, request, response, lookAt(request)).start();
    });
    const stopped = stopSignal();
    say(`Listening on ${await listen(server, host, port)}${target.pathname}`);

    // Failing to accept one connection, as when descriptors run out, must not end the others.
    server.on('error', (error) => say(`A connection was not accepted: ${error.message}`));

    const signal = await stopped;
    server.close();
    await observation.settle();
    await Promise.race([allDecoded(), sleep(LAST_DECODING_MS)]);
    sessions?.endAll();
    return exitAs(0, signal);
  },
);
