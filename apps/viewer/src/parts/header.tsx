import type { Range } from '../contract.js';
import { reading, status, token, trouble } from '../live.js';
import { change, linkTo, route } from '../route.js';

const TABS = { overview: 'Overview', failures: 'Failures', calls: 'Calls', tools: 'Tools' };

const RANGES: Record<Range, string> = {
  all: 'All time',
  '15m': 'Last 15 minutes',
  '1h': 'Last hour',
  '24h': 'Last 24 hours',
  '7d': 'Last 7 days',
};

export function Header({ tab }: { tab: string }) {
  const { range = 'all', server } = route.value.parameters;
  const servers = [...new Set([...(status.value?.servers ?? []), ...(server ? [server] : [])])];
  const state = trouble.value ? 'Offline' : reading.value ? 'Reading' : 'Live';
  return (
    <header class="top">
      <div class="top-inner">
        <span class="brand">
          <img src={`/icon.svg?token=${token}`} alt="" width={22} height={22} />
          mcp-instrument
          {status.value?.demo && <span class="badge">demo</span>}
        </span>
        <nav aria-label="Pages">
          {Object.entries(TABS).map(([page, title]) => (
            <a key={page} href={linkTo(page)} aria-current={page === tab ? 'page' : undefined}>
              {title}
            </a>
          ))}
        </nav>
        <div class="scope">
          <select
            aria-label="Server"
            value={server ?? ''}
            onChange={({ currentTarget }) => change({ server: currentTarget.value || undefined })}
          >
            <option value="">All servers</option>
            {servers.map((name) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
          </select>
          <select
            aria-label="Time range"
            value={range}
            onChange={({ currentTarget }) => change({ range: currentTarget.value })}
          >
            {Object.entries(RANGES).map(([value, title]) => (
              <option key={value} value={value}>
                {title}
              </option>
            ))}
          </select>
        </div>
        <span class={`pulse ${state.toLowerCase()}`}>{state}</span>
      </div>
    </header>
  );
}
