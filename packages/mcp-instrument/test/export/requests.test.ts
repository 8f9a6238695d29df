import fc from 'fast-check';
import { readReply } from '../../src/telemetry/otlp/reply.js';
import { encodeRequests } from '../../src/telemetry/sdk/requests.js';
import { otlp } from './kit/collector.js';

const SEEDED = { seed: 1, numRuns: 300 };

test('requests hold every item once and in order, and only a lone item may exceed the limit', () => {
  const items = fc.array(fc.string({ maxLength: 150, size: 'max' }), { maxLength: 60, size: 'max' });
  const property = fc.property(items, fc.integer({ min: 1, max: 2000 }), (all, limit) => {
    const bodies = encodeRequests(all, (some) => Buffer.from(JSON.stringify(some)), limit);
    const parts = bodies.map((body) => JSON.parse(String(body)));
    expect(parts.flat()).toEqual(all);
    bodies.forEach((body, at) => expect(body.length <= limit || parts[at].length === 1).toBe(true));
  });
  fc.assert(property, SEEDED);
});

test('a reply that protobufjs wrote is a failure exactly if it rejects records', () => {
  const rejected = fc.oneof(fc.constant(undefined), fc.constant(0), fc.maxSafeNat());
  const property = fc.property(rejected, fc.string({ maxLength: 200, size: 'max' }), (rejected, message) => {
    const body = otlp.lookupType('Reply').encode({ partialSuccess: { rejected, message } }).finish();
    expect(readReply(body)?.reason).toBe(rejected ? 'some records were rejected' : undefined);
  });
  fc.assert(property, SEEDED);
});

test.each([
  ['', 'text/html', undefined],
  ['{}\n', 'text/plain', undefined],
  ['\ufeff{"partialSuccess":null,"job":7}', 'application/json', undefined],
  ['{"partialSuccess":{"rejectedSpans":"0","errorMessage":"Note"}}', 'application/json', undefined],
  ['{"partialSuccess":{"rejectedLogRecords":"2"}}', 'application/json', 'rejected'],
  ['{"error":"Sign in"}', 'application/json', 'no OTLP'],
  ['[]', 'application/json', 'no OTLP'],
  ['hi', 'text/plain', 'no OTLP'],
  ['\n<!doctype html>', '', 'no OTLP'],
])('the reply %j as %j gives %s', (body, type, reason) => {
  expect(readReply(Buffer.from(body), type)?.reason).toEqual(reason && expect.stringContaining(reason));
});
