import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { instrumentMcpServer, type Instrumented, type InstrumentOptions } from '@x/mcp-instrument';
import { z } from 'zod';
import { SDKS, type SdkName, type ToolHost } from './sdks.js';
import { readSightings, type Sighting } from './telemetry.js';

/** A running server, in this process or another. */
export interface Shop {
  readonly url: string;
  sightings(): Promise<Sighting[]>;
  stop(): void;
}

/** What the next POST's server is made from. A scene may change it between requests. */
export interface Release {
  options: InstrumentOptions;
  needsCurrency?: boolean;
}

export const BUDGET_USD = 0.07;

const costTracking = {
  pricing: { 'fraud-check': { inputPer1M: 10, outputPer1M: 40 } },
  budget: { perToolUsd: BUDGET_USD },
};

function stock(server: ToolHost, { needsCurrency }: Release): void {
  const inputSchema = z.object({ order: z.number(), ...(needsCurrency && { currency: z.string() }) });
  server.registerTool('charge', { description: 'Charges an order. The card is always declined.', inputSchema }, () => ({
    content: [{ type: 'text', text: `Card declined (payment ${crypto.randomUUID()})` }],
    isError: true,
    _meta: { usage: { model: 'fraud-check', input_tokens: 1600, output_tokens: 100 } },
  }));
}

/** Serves stateless HTTP on loopback. `afterPost` is called once a POST has been answered. */
export async function openShop(sdk: SdkName, release: Release, afterPost?: () => void): Promise<Shop> {
  let latest: Instrumented | undefined;
  const handle = SDKS[sdk].handler((server) => {
    latest = instrumentMcpServer(server, { costTracking, ...release.options });
    stock(server, release);
  });
  const http = createServer((req, res) => {
    if (afterPost) res.on('close', afterPost);
    void handle(req, res);
  });
  await once(http.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(http.address() as AddressInfo).port}/mcp`,
    sightings: () => readSightings(latest),
    stop: () => http.close().closeAllConnections(),
  };
}
