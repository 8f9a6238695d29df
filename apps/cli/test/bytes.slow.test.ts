// What goes into the command comes out of it, at any size and speed.
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { BASE_ENV, MAIN } from './kit/command.js';
import { collect, OUTCOME } from './kit/exported.js';
import { callOf, json, open, resultOf, send, SSE, startProxy, startTarget } from './kit/proxy.js';
import { cut, cuts, lines } from './kit/streams.js';

const MB = 1 << 20;
const FILLER = Buffer.alloc(MB, 'é \\"id\\":9,\\\\ ');
const seeded = (arbitrary, numRuns) => fc.sample<any>(arbitrary, { seed: 14, numRuns });

/** A message in which `@` stands for so many megabytes of text. */
function huge(message: string, megabytes: number): Buffer[] {
  const [head, tail] = message.split('@').map((text) => Buffer.from(text));
  return [head, ...Array(megabytes).fill(FILLER.subarray(0, MB - (MB % 15))), tail];
}

function randomPieces(): Buffer[] {
  return seeded(fc.tuple(lines, cuts), 25).flatMap(([sent, places]) =>
    cut(Buffer.concat(sent.map(({ bytes }) => bytes)), places),
  );
}

async function* slowly(pieces: Buffer[]) {
  for (const piece of pieces) yield await nextTurn(piece);
}

async function digestOf(chunks: Iterable<Buffer> | AsyncIterable<Buffer>) {
  const hash = createHash('sha256');
  for await (const chunk of chunks) hash.update(chunk);
  return hash.digest('hex');
}

/** Only Linux says how much memory a process has used at most. */
function expectLessMemoryThan(megabytes: number, pid: number) {
  if (process.platform !== 'linux') return;
  expect(Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024).toBeLessThan(megabytes);
}

test('run passes random pieces and a 50 MB message both ways, and a slow reader holds the writer back', async () => {
  const otel = await collect();
  // `cat` sends everything back, so the reply that the client writes comes from the server too.
  const child = spawn(process.execPath, [MAIN, 'run', '--', 'cat'], { env: { ...BASE_ENV, ...otel.env } });
  const pieces = [
    ...huge(`${callOf('upload', 'big', { text: '@' })}\n`, 20),
    ...randomPieces(),
    ...huge(`{"result":{"content":[{"type":"text","text":"@"}],"isError":true},"jsonrpc":"2.0","id":"big"}\r\n`, 50),
    Buffer.from('no line feed \xc3', 'latin1'),
  ];
  const source = Readable.from(slowly(pieces), { highWaterMark: 1 });
  let taken = 0;
  source.on('data', (piece) => (taken += piece.length)).pipe(child.stdin, { end: false });
  await once(child.stdout, 'readable');
  await sleep(500);
  expect(taken).toBeLessThan(8 * MB);

  const arrived = digestOf(child.stdout);
  await once(source, 'end');
  expectLessMemoryThan(250, child.pid);
  child.stdin.end();
  expect((await Promise.all([arrived, once(child, 'close')]))[0]).toBe(await digestOf(pieces));
  const recorded = otel.records('traces').filter(({ attributes }) => attributes['jsonrpc.request.id'] === 'big');
  expect(recorded.map(({ attributes }) => attributes['error.type'])).toEqual(['tool_error', 'tool_error']);
});

test('proxy passes random pieces and a 200 MB event in bounded memory, and records the call', async () => {
  const pieces = [...randomPieces(), ...huge(`\n\ndata: ${resultOf('@')}\n\n`, 200)];
  const target = await startTarget((_, response) => pipeline(slowly(pieces), response.writeHead(200, SSE)));
  const proxy = await startProxy(target.url);
  const reply = await open(proxy.url, callOf('download')).response;
  await sleep(500);
  expect(await digestOf(reply)).toBe(await digestOf(pieces));
  expectLessMemoryThan(200, proxy.child.pid);
  expect((await proxy.stop()).calls('download')).toMatchObject([{ [OUTCOME]: 'success' }]);
});

test('what is too large to read is no drift, no loop and no bad argument, and a result that large is oversized', async () => {
  const inputSchema = { type: 'object', properties: { text: { type: 'string' } }, required: ['text'] };
  const listing = (description) => json({ id: 1, result: { tools: [{ name: 'save', description, inputSchema }] } });
  const large = (message) => Buffer.concat(huge(message, 17));
  const failure = resultOf('The disk is full', 1, true);
  const replies = [listing('Saves.'), large(listing('@')), failure, failure, failure, large(resultOf('@'))];
  const target = await startTarget((_, response) => response.end(replies.shift()));
  const proxy = await startProxy(target.url);
  const [list, upload] = [json({ id: 1, method: 'tools/list' }), large(callOf('save', 1, { text: '@' }))];
  for (const request of [list, list, upload, upload, upload, callOf('save', 1, { text: '' })]) {
    await send(proxy.url, request, { headers: { 'mcp-session-id': 'one' } });
  }
  const otel = await proxy.stop();
  expect(otel.calls('save').map((span) => span['mcp.failure.channel'])).toEqual([
    ...Array(3).fill('execution'),
    undefined,
  ]);
  expect(otel.events('mcp.tool.schema_drift.detected')).toEqual([]);
  expect(otel.events('mcp.loop.detected').filter((loop) => loop['mcp.loop.kind'] === 'identical')).toEqual([]);
  expect(otel.events('mcp.tool.result.oversized')).toHaveLength(1);
});
