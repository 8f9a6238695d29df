import { useState } from 'preact/hooks';
import { useLive } from '../live.js';
import { linkWith, route } from '../route.js';

/** The latest calls for the address, and what pauses and pages them. Opening a call pauses, or it would scroll away. */
export function useCallFeed() {
  const [stopped, setStopped] = useState(false);
  const [open, setOpen] = useState<{ id: number | undefined; address: string }>();
  // A call's id holds within one search only.
  const address = linkWith({});
  const opened = open?.address === address ? open.id : undefined;
  const paused = stopped || opened !== undefined;
  const found = useLive('calls', paused);
  const { until } = route.value.parameters;

  function toggle() {
    setStopped(!paused);
    setOpen(undefined);
  }

  return {
    calls: found?.calls,
    table: { opened, onOpen: (id: number | undefined) => setOpen({ id, address }) },
    pauseButton: (
      <button type="button" class={paused ? 'button pause on' : 'button pause'} onClick={toggle}>
        {paused ? 'Resume' : 'Pause'}
      </button>
    ),
    paging: (until !== undefined || found?.more) && (
      <p class="more">
        {until !== undefined && <a href={linkWith({ until: undefined })}>Latest calls</a>}
        {found?.more && (
          <a href={linkWith({ until: String(found.calls.at(-1)?.at) })} onClick={() => scrollTo(0, 0)}>
            Older calls
          </a>
        )}
      </p>
    ),
  };
}
