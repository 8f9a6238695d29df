import { asOf, Connection, Monitor, resolveConfig } from '../src/internal.js';
import { collectRecords } from './kit/records.js';

const EPOCH = 1_800_000_000_000;

afterEach(() => jest.restoreAllMocks());

// A client's and a server's entries are paired by these times, and a span starts and ends at them.
describe.each([
  ['as it passes', (work) => work()],
  ['later', (work) => asOf(900, work)],
])('for a request that is read %s', (_, read) => {
  test.each([0, 1, 2, 3, 4, 5])('a pause after clock reading %d does not shift its end', (pauseAfter) => {
    const records = collectRecords();
    const observer = new Monitor(resolveConfig({}), 'server');
    const connection = new Connection({ role: 'server', observer }, { kind: 'stdio', singlePeer: true });
    let [time, readings] = [1000, 0];
    const reading = () => (readings++ === pauseAfter ? (time += 40) - 40 : time);
    jest.spyOn(performance, 'now').mockImplementation(reading);
    jest.spyOn(Date, 'now').mockImplementation(() => EPOCH + reading());

    read(() => connection.received({ id: 1, method: 'ping' }));
    asOf(2000, () => connection.sent({ id: 1, result: {} }));
    connection.close();

    expect(records.map(({ request, durationMs }) => request.startedAt + durationMs)).toEqual([EPOCH + 2000]);
  });
});
