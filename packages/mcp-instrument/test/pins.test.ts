import { StdioClientTransport as StdioV2 } from '@modelcontextprotocol/client/stdio';
import { StdioClientTransport as StdioV1 } from '@modelcontextprotocol/sdk/client/stdio.js';
import * as umbrella from '../src/index.js';
import { traitsOf, serverInfoOf } from '../src/tap/sdk/private-members.js';
import { INFO, SDKS, v2 } from './kit/sdks.js';

test('the main entry exports exactly these values', () => {
  expect(Object.keys(umbrella).sort()).toEqual([
    'ATTRIBUTE_KEYS',
    'DEFAULT_CLASSIFIERS',
    'EVENT_NAMES',
    'METRIC_SAFE_ATTRIBUTES',
    'computeFingerprint',
    'createRedisStore',
    'createRegistry',
    'flush',
    'instrumentMcpClient',
    'instrumentMcpServer',
    'instrumentMcpTransport',
    'recordError',
    'recordUsage',
    'toSpanAttributes',
  ]);
});

// These fail when an SDK moves a private member, before its loss shows as thinner telemetry.
test.each(SDKS)('$name has the private members that the tap reads', (sdk) => {
  const server: any = new sdk.McpServer(INFO);
  expect([typeof server.executeToolHandler, typeof server.validateToolOutput]).toEqual(['function', 'function']);
  expect([server._registeredTools, server._registeredPrompts]).toEqual([{}, {}]);
  expect(server.server._requestHandlers.has('ping')).toBe(true);
  expect(serverInfoOf(server.server).name).toBe('shop');
});

test("v2's own tracing hangs on one member", () => {
  const tracing = (openTelemetry) => (new v2.Server(INFO, { openTelemetry }) as any)._instrumentation;
  expect([typeof tracing(true), tracing(false)]).toEqual(['object', undefined]);
});

test.each([StdioV1, StdioV2])('a stdio client transport is known as one', (Transport) => {
  expect(traitsOf(new Transport({ command: 'node' }) as any, 'client').kind).toBe('stdio');
});
