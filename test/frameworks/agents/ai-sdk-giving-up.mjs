import { client, tools } from '../ai-sdk.js';

const { fetch } = globalThis;
for (const reason of [undefined, new DOMException('The operation timed out', 'TimeoutError')]) {
  const abort = new AbortController();
  // This gives up while the request is on its way, however quick the server is.
  globalThis.fetch = (url, init) => {
    if (init.method === 'POST') abort.abort(reason);
    return fetch(url, init);
  };
  await tools.charge.execute({ amount: 5 }, { abortSignal: abort.signal }).catch(() => {});
}
await client.close();
