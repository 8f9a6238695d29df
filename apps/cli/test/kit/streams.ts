import fc from 'fast-check';

const text = fc.string({ unit: fc.constantFrom(...'a"\\{}[],: \n\ré€😀') });
const id = fc.oneof(fc.nat(), text);
/** Members that look like those of a message, further down. */
const decoy = fc.oneof(
  text,
  fc.jsonValue({ maxDepth: 2 }),
  fc.record({ id, isError: fc.boolean(), name: text, code: fc.nat() }),
);

const inAnyOrder = (members: Record<string, fc.Arbitrary<unknown>>) =>
  fc.record(members).chain((value) => {
    const entries = Object.entries(value);
    return fc.shuffledSubarray(entries, { minLength: entries.length }).map(Object.fromEntries);
  });

const jsonrpc = fc.constant('2.0');
export const message = fc.oneof(
  inAnyOrder({ jsonrpc, id, method: fc.constant('tools/call'), params: inAnyOrder({ name: text, arguments: decoy }) }),
  inAnyOrder({ jsonrpc, method: text, params: fc.array(decoy, { maxLength: 2 }) }),
  inAnyOrder({
    jsonrpc,
    id,
    result: inAnyOrder({ content: decoy, isError: fc.boolean(), id }),
    'result.isError': decoy,
  }),
  inAnyOrder({ jsonrpc, id, error: inAnyOrder({ code: fc.integer(), message: text, data: decoy }) }),
);

const line = fc.oneof(
  fc.oneof(message, fc.array(message, { minLength: 1, maxLength: 3 })).map((value) => ({
    bytes: Buffer.from(JSON.stringify(value)),
    messages: [value].flat(),
  })),
  fc.constantFrom('', ' ').map((blank) => ({ bytes: Buffer.from(blank), messages: [] })),
  fc.constantFrom('Ready', '{"id":1}', '[]', '42', '{"jsonrpc":"2.0","id":1,', '\xff\xfe\0').map((stray) => ({
    bytes: Buffer.from(stray, 'latin1'),
    messages: undefined,
  })),
);

/** Lines of a stdio stream, each with the messages that it holds, or none if it is no JSON-RPC. */
export const lines = fc.array(
  fc.tuple(line, fc.constantFrom('\n', '\r\n')).map(([{ bytes, messages }, end]) => ({
    bytes: Buffer.concat([bytes, Buffer.from(end)]),
    messages,
  })),
);

/** The lengths of a stream's pieces, which repeat. */
export const cuts = fc.array(fc.oneof(fc.integer({ min: 1, max: 4 }), fc.integer({ min: 1, max: 300 })), {
  minLength: 1,
});

export function cut(bytes: Buffer, lengths: number[]): Buffer[] {
  const pieces = [];
  for (let at = 0; at < bytes.length; at += pieces.at(-1).length) {
    pieces.push(bytes.subarray(at, at + lengths[pieces.length % lengths.length]));
  }
  return pieces;
}
