/**
 * Does `work` and reports how it ended; `early` means that it threw instead of giving a promise.
 * The caller gets the very value, promise or error that it would have got, so no reply is delayed or reordered.
 * The name marks its stack frame as ours, also in a bundle.
 */
export function mcpInstrumentWatch(
  work: () => unknown,
  onValue: ((value: unknown) => void) | undefined,
  onError: (error: unknown, early?: boolean) => void,
): unknown {
  let value;
  try {
    value = work();
  } catch (error) {
    onError(error, true);
    throw error;
  }
  if (value instanceof Promise) value.then(onValue, onError);
  else onValue?.(value);
  return value;
}
