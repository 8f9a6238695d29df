// Asks the command for a view's data once a second. A reply is small however busy the servers are.
import { signal } from '@preact/signals';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Reply, Status, Views } from './contract.js';
import { queryOf, route } from './route.js';

const POLL_MS = 1000;
const HIDDEN_POLL_MS = 10_000;
const SLOW_MS = 400;
const PATIENCE_MS = 30_000;

export const token = new URLSearchParams(location.search).get('token') ?? '';
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;

export const status = signal<Status | undefined>(undefined);
/** Why there is no fresh data, in a sentence or two. */
export const trouble = signal<string | undefined>(undefined);
/** A reply is taking long, as the first does after a change of filter on a large journal. */
export const reading = signal(false);
export const now = signal(Date.now());

const LOST =
  'The connection to mcp-instrument view is lost, so what you see may be out of date. This page keeps trying.';

/** Gives the reply's text, or else sets `trouble`. */
async function ask(url: string, left: AbortSignal): Promise<string | undefined> {
  const slow = setTimeout(() => (reading.value = true), SLOW_MS);
  try {
    const response = await fetch(url, { signal: AbortSignal.any([left, AbortSignal.timeout(PATIENCE_MS)]) });
    const text = await response.text();
    trouble.value = response.ok ? undefined : text;
    return response.ok ? text : undefined;
  } catch {
    if (!left.aborted) trouble.value = LOST;
    return undefined;
  } finally {
    clearTimeout(slow);
    reading.value = false;
  }
}

/** Waits for the next poll, which is at once if the user comes back to the tab. */
function rest(): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(wake, document.hidden ? HIDDEN_POLL_MS : POLL_MS);
    document.addEventListener('visibilitychange', wake);
    function wake() {
      clearTimeout(timer);
      document.removeEventListener('visibilitychange', wake);
      resolve();
    }
  });
}

/** A view's data for the address's parameters. While `paused`, it changes only when they do. */
export function useLive<Name extends keyof Views>(view: Name, paused = false): Views[Name] | undefined {
  const url = `/api/${view}?${queryOf({ ...route.value.parameters, zone, token })}`;
  const [data, setData] = useState<Views[Name]>();
  const isPaused = useRef(paused);
  isPaused.current = paused;

  useEffect(() => {
    const leaving = new AbortController();
    async function follow() {
      let shown: string | undefined;
      while (!leaving.signal.aborted) {
        const text = await ask(url, leaving.signal);
        now.value = Date.now();
        if (text !== undefined && text !== shown && !(isPaused.current && shown)) {
          const reply = JSON.parse((shown = text)) as Reply<Name>;
          status.value = reply.status;
          setData(reply.data);
        }
        await rest();
      }
    }
    void follow();
    return () => leaving.abort();
  }, [url]);
  return data;
}
