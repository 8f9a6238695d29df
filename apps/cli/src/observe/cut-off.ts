import { CONNECTION_CLOSED, isStream, now, unsent, type OpenRequest } from '@x/mcp-instrument/internal';

/** Ends a request that the server can no longer answer, as an instrumented client would. A stream has no reply to miss. */
export function cutOff(open: OpenRequest): void {
  if (isStream(open.request.method)) open.cancel();
  else open.end(unsent(CONNECTION_CLOSED, now()));
}
