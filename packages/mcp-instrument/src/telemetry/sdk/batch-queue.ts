import { inBackground } from '../../platform/timers.js';

interface BatchQueueOptions<Item> {
  readonly maxQueueSize: number;
  readonly maxBatchSize: number;
  readonly delayMs: number;
  /** Sends a batch, and calls `done` whatever comes of it. */
  send(batch: Item[], done: () => void): void;
  /** Lets any `done` that is due be called now. */
  poll(): void;
  onOverflow(): void;
}

/**
 * A bounded queue that sends one batch at a time. The SDK's batch processors do not fit a short-lived process:
 * their timeouts keep it alive, and the one for logs cannot be emptied in an `exit` handler.
 */
export class BatchQueue<Item> {
  private readonly items: Item[] = [];
  private readonly batchSize: number;
  private sending = 0;
  private cancelTimer?: () => void;

  constructor(private readonly options: BatchQueueOptions<Item>) {
    this.batchSize = Math.min(options.maxBatchSize, options.maxQueueSize);
  }

  add(item: Item): void {
    // A burst can fill the queue before the event loop gets to an answer that has long come.
    if (this.isFull()) this.options.poll();
    if (this.isFull()) {
      this.options.onOverflow();
      return;
    }
    this.items.push(item);
    this.schedule();
  }

  /** Sends all that is queued, at once. */
  drain(): void {
    while (this.items.length) this.sendBatch();
  }

  private isFull(): boolean {
    return this.items.length >= this.options.maxQueueSize;
  }

  private schedule(): void {
    if (this.sending || !this.items.length) return;
    if (this.items.length >= this.batchSize) this.sendBatch();
    else this.cancelTimer ??= inBackground(this.options.delayMs, () => this.sendBatch());
  }

  private sendBatch(): void {
    this.cancelTimer?.();
    this.cancelTimer = undefined;
    this.sending++;
    this.options.send(this.items.splice(0, this.batchSize), () => {
      this.sending--;
      this.schedule();
    });
  }
}
