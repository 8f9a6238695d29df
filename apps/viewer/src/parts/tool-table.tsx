import type { ComponentChildren } from 'preact';
import type { ToolRow } from '../contract.js';
import { change, route, toolLink } from '../route.js';
import { counted, dollars, duration, failureRate, number } from '../wording.js';
import { Meter, ServerName } from './layout.js';

interface Column {
  readonly title: string;
  /** A narrow window leaves it out. */
  readonly wide?: true;
  readonly value: (tool: ToolRow) => number | undefined;
  readonly text: (value: number, tool: ToolRow) => ComponentChildren;
}

const COLUMNS = {
  calls: { title: 'Calls', value: ({ calls = 0 }) => calls, text: number },
  failed: {
    title: 'Failed',
    value: ({ calls, failures = 0 }) => (calls ? failures / calls : undefined),
    text: (share, { calls = 0, failures = 0 }) => (
      <span class={share > 0 ? 'bad' : 'muted'}>{failureRate({ calls, failures })}</span>
    ),
  },
  p50: { title: 'p50', wide: true, value: ({ calls, p50Ms }) => (calls ? p50Ms : undefined), text: duration },
  p95: { title: 'p95', value: ({ calls, p95Ms }) => (calls ? p95Ms : undefined), text: duration },
  cost: { title: 'Cost', value: ({ usd }) => usd, text: dollars },
  size: { title: 'Size', wide: true, value: ({ size }) => size, text: number },
} satisfies Record<string, Column>;

interface Props {
  tools: readonly ToolRow[];
  columns: readonly (keyof typeof COLUMNS)[];
  limit?: number;
}

/** Tools, the largest first in the column that the address's `sort` names. */
export function ToolTable({ tools, columns, limit }: Props) {
  const sort = columns.find((name) => name === route.value.parameters.sort) ?? 'calls';
  const shown = columns.map((name): [string, Column] => [name, COLUMNS[name]]);
  const sorted = (tool: ToolRow) => COLUMNS[sort].value(tool) ?? -1;
  const rows = tools.toSorted((a, b) => sorted(b) - sorted(a)).slice(0, limit);
  const most = rows[0] ? sorted(rows[0]) : 0;
  const classOf = ({ wide }: Column) => (wide ? 'figure w-number wide' : 'figure w-number');
  return (
    <table class="tools">
      <thead>
        <tr>
          <th>Tool</th>
          {shown.map(([name, column]) => (
            <th key={name} class={classOf(column)} aria-sort={name === sort ? 'descending' : undefined}>
              <button type="button" onClick={() => change({ sort: name })}>
                {column.title}
              </button>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((tool) => (
          <tr key={`${tool.server}\n${tool.name}`}>
            <td>
              <div class="line">
                <a class="name" href={toolLink(tool.server, tool.name)}>
                  {tool.name || '(no name)'}
                </a>
                <ServerName name={tool.server} />
                {tool.rejection && <span class="badge bad">clients reject it</span>}
                {tool.changes && (
                  <span class={tool.breaking ? 'badge warn' : 'badge'}>
                    {counted(tool.changes, 'change')}
                    {tool.breaking && ', breaking'}
                  </span>
                )}
              </div>
              <Meter share={Math.max(0, sorted(tool)) / most} bad={sort === 'failed'} />
            </td>
            {shown.map(([name, column]) => {
              const value = column.value(tool);
              return (
                <td key={name} class={classOf(column)}>
                  {value === undefined ? <span class="muted">–</span> : column.text(value, tool)}
                </td>
              );
            })}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
