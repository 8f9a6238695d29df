import { createParser } from 'eventsource-parser';
import fc from 'fast-check';
import { EventReader } from '../src/messages/events.js';
import { LineReader } from '../src/messages/lines.js';
import { Outliner } from '../src/messages/outliner.js';
import { cut, cuts, lines, message } from './kit/streams.js';

fc.configureGlobal({ seed: 14, numRuns: 300 });

test('lines give the same messages and stray lines however they are cut', () => {
  fc.assert(
    fc.property(lines, cuts, (sent, places) => {
      const [messages, strays] = [[], []];
      const reader = new LineReader(
        (each) => messages.push(each),
        (bytes) => strays.push(bytes),
      );
      for (const piece of cut(Buffer.concat(sent.map(({ bytes }) => bytes)), places)) reader.add(piece);
      expect(JSON.stringify(messages)).toBe(JSON.stringify(sent.flatMap((line) => line.messages ?? [])));
      expect(strays).toEqual(sent.filter((line) => !line.messages).map(({ bytes }) => bytes.length));
    }),
  );
});

test('events give the messages that eventsource-parser finds, however they are cut', () => {
  const field = fc.constantFrom(
    ': comment',
    'id: 7',
    'event: message',
    'event:other',
    'event:',
    'retry: 5',
    'datum: 1',
    'data',
  );
  const event = fc
    .tuple(fc.array(field, { maxLength: 2 }), message, fc.constantFrom(0, 1), fc.constantFrom('data:', 'data: '))
    .map(([fields, value, indent, name]) => [
      ...fields,
      ...JSON.stringify(value, null, indent)
        .split('\n')
        .map((line) => name + line),
      '',
    ]);
  fc.assert(
    fc.property(
      fc.array(event),
      fc.constantFrom('\n', '\r\n', '\r'),
      fc.boolean(),
      cuts,
      (events, end, bom, places) => {
        const text = `${events.flat().join(end)}${end}data: unfinished`;
        const [expected, found] = [[], []];
        const onEvent = ({ event: type = 'message', data }) => type === 'message' && expected.push(JSON.parse(data));
        createParser({ onEvent }).feed(text);
        const reader = new EventReader({ message: (each) => found.push(each), endpoint() {}, resumable() {} });
        for (const piece of cut(Buffer.from(bom ? `\ufeff${text}` : text), places)) reader.add(piece);
        expect(found).toEqual(expected);
      },
    ),
  );
});

test('skimming finds the id, method, name and failure that JSON.parse finds', () => {
  const facts = ({ id, method, params, result, error }: any) => ({
    id,
    method,
    name: params?.name,
    failed: result?.isError === true,
    answered: result !== undefined,
    code: error?.code,
  });
  fc.assert(
    fc.property(fc.oneof(message, fc.array(message)), fc.constantFrom(0, 1), cuts, (value, indent, places) => {
      const outliner = new Outliner();
      for (const piece of cut(Buffer.from(JSON.stringify(value, null, indent)), places)) outliner.add(piece);
      expect(outliner.outlines().map(facts)).toEqual([value].flat().map(facts));
    }),
  );
});

test.each(['{:::}', '{"jsonrpc":"2.0","id":1,"result":{"a":"', 'log: {"jsonrpc":"2.0","id":1,"result":{}}'])(
  '%s has no outline',
  (text) => {
    const outliner = new Outliner();
    outliner.add(Buffer.from(text));
    expect(outliner.outlines()).toEqual([]);
  },
);

test('long messages on two streams at once keep their own text, also where it is no valid UTF-8', () => {
  const bodies = ['é😀', 'plain', '注文'].map((text) => Buffer.from(text.repeat(20_000)));
  const sent = [...bodies, Buffer.alloc(40_000, 0xff)].map((body) =>
    Buffer.concat([Buffer.from('{"jsonrpc":"2.0","id":1,"result":"'), body, Buffer.from('"}\n')]),
  );
  const streams = [sent, sent.toReversed()].map((all) => {
    const found = [];
    return { all, found, reader: new LineReader((each) => found.push(each)), pieces: cut(Buffer.concat(all), [7001]) };
  });
  while (streams[0].pieces.length > 0) for (const { reader, pieces } of streams) reader.add(pieces.shift());
  for (const { all, found } of streams) expect(found).toEqual(all.map((bytes) => JSON.parse(bytes.toString())));
});
