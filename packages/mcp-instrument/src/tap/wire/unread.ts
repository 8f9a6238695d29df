let count = 0;

/** Stands in for the arguments or the result of a message that was too large to read. */
export class Unread {
  /** No two are alike, so that calls with such arguments never look like repeats. */
  readonly serial = ++count;

  constructor(readonly unreadBytes: number) {}
}
