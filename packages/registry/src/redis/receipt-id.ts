let prefix: string | undefined;
let count = 0;

/** An id that no other call gives, in this process or another. */
export function receiptId(): string {
  prefix ??= crypto.randomUUID().slice(-17);
  return `${prefix}-${(count++).toString(36)}`;
}
