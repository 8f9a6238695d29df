import type { FailureRow } from '../contract.js';
import { failureLink } from '../route.js';
import { number } from '../wording.js';
import { Ago, Note, ServerName } from './layout.js';

const SPARK_HEIGHT = 24;

function Spark({ counts }: { counts: readonly number[] }) {
  const most = Math.max(1, ...counts);
  const bars = counts.map((count, x) =>
    count > 0 ? `M${x + 0.5} ${SPARK_HEIGHT}v-${2 + ((SPARK_HEIGHT - 2) * count) / most}` : '',
  );
  return (
    <svg class="spark" viewBox={`0 0 ${counts.length} ${SPARK_HEIGHT}`} preserveAspectRatio="none" aria-hidden="true">
      <path d={bars.join('')} />
    </svg>
  );
}

export const FailureTable = ({ rows }: { rows: readonly FailureRow[] }) => (
  <>
    <table>
      <thead>
        <tr>
          <th>Failure</th>
          <th class="wide w-trend">Trend</th>
          <th class="figure w-number">Count</th>
          <th class="figure wide w-time">First seen</th>
          <th class="figure wide w-time">Last seen</th>
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={`${row.fingerprint} ${row.server}`}>
            <td>
              <div class="line">
                <a class="name" href={failureLink(row.server, row.fingerprint)}>
                  {row.tool || row.fingerprint}
                </a>
                <ServerName name={row.server} />
                {row.category && <span class="badge">{row.category}</span>}
                {row.channel === 'unflagged' && <span class="badge warn">suspected</span>}
                {row.validationPaths.length > 0 && (
                  <span class="badge warn">argument {row.validationPaths.join(', ')}</span>
                )}
                <code class="muted wide">{row.fingerprint}</code>
              </div>
              <p class="message clamp">{row.message}</p>
            </td>
            <td class="wide">
              <Spark counts={row.trend} />
            </td>
            <td class="figure">{number(row.count)}</td>
            <td class="figure wide muted">
              <Ago time={row.firstSeen} />
            </td>
            <td class="figure wide muted">
              <Ago time={row.lastSeen} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
    {rows.some(({ message }) => message?.includes('<*>')) && (
      <Note>
        <code>{'<*>'}</code> is masked text. To see the real text of later calls, set{' '}
        <code>OTEL_MCP_ERROR_RECORDING=full</code>.
      </Note>
    )}
  </>
);
