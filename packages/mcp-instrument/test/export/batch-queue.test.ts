import { BatchQueue } from '../../src/telemetry/sdk/batch-queue.js';

function setUp(maxQueueSize: number, maxBatchSize: number) {
  const sent: { batch: number[]; done(): void }[] = [];
  const [poll, onOverflow] = [jest.fn(), jest.fn()];
  const send = (batch: number[], done: () => void) => void sent.push({ batch, done });
  const queue = new BatchQueue({ maxQueueSize, maxBatchSize, delayMs: 1000, send, poll, onOverflow });
  const add = (...items: number[]) => items.forEach((item) => queue.add(item));
  return { queue, add, sent, poll, onOverflow, batches: () => sent.map(({ batch }) => batch) };
}

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

test('a batch that is not full goes after the delay', () => {
  const { add, batches } = setUp(10, 5);
  add(1, 2);
  jest.advanceTimersByTime(999);
  expect(batches()).toEqual([]);
  jest.advanceTimersByTime(1);
  expect(batches()).toEqual([[1, 2]]);
});

test('a full batch goes at once, and the next when it is answered', () => {
  const { add, sent, batches } = setUp(10, 2);
  add(1, 2, 3, 4);
  expect(batches()).toEqual([[1, 2]]);
  sent[0].done();
  expect(sent[1].batch).toEqual([3, 4]);
});

test('a batch is at most the queue, and what does not fit is dropped', () => {
  const { add, queue, batches, onOverflow } = setUp(2, 512);
  add(1, 2, 3, 4, 5);
  queue.drain();
  expect(batches().flat()).toEqual([1, 2, 3, 4]);
  expect(onOverflow).toHaveBeenCalledTimes(1);
});

test('a burst loses nothing if the answer has already come', () => {
  const { add, queue, sent, poll, batches } = setUp(2, 2);
  poll.mockImplementation(() => sent.at(-1)!.done());
  add(1, 2, 3, 4, 5, 6, 7);
  queue.drain();
  expect(batches().flat()).toEqual([1, 2, 3, 4, 5, 6, 7]);
});
