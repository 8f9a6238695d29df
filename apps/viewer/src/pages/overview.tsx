import { useState } from 'preact/hooks';
import type { Item } from '../contract.js';
import { useLive } from '../live.js';
import { Chart } from '../parts/chart.js';
import { Ago, Card, Loading, Note, ServerName, Stat, Stats, Title } from '../parts/layout.js';
import { ToolTable } from '../parts/tool-table.js';
import { callerLink, failureLink, linkTo, toolLink } from '../route.js';
import { counted, dollars, failedNote, number } from '../wording.js';

const FIRST_ITEMS = 6;
const FIRST_TOOLS = 12;

/** A loop or an overspend is best seen among its caller's calls, and a finding about a definition on its tool. */
function linkOf({ server, tool, fingerprint, caller, kind }: Item): string {
  if (fingerprint) return failureLink(server, fingerprint);
  if (caller && (kind === 'loop' || kind === 'budget')) return callerLink(caller);
  return tool === undefined ? linkTo('calls', { q: `${server} ${kind ?? ''}` }) : toolLink(server, tool);
}

const Attention = ({ item }: { item: Item }) => (
  <li class={item.urgent ? 'item urgent' : 'item'}>
    <div class="item-head">
      <h3>
        <span class="unseen">{item.urgent && 'Urgent: '}</span>
        <a href={linkOf(item)}>{item.title}</a> <ServerName name={item.server} />
      </h3>
      <span class="muted wide">
        <Ago time={item.lastSeen} />
      </span>
    </div>
    {item.quote && <p class="quote clamp">{item.quote}</p>}
    <p class="muted">{item.details.join(' ')}</p>
    {item.advice && (
      <p>
        <b class="next">Next</b> {item.advice}
      </p>
    )}
  </li>
);

export function Overview() {
  const data = useLive('overview');
  const [all, setAll] = useState(false);
  if (!data) return <Loading />;
  const { sums, items, itemCount, urgentCount, tools } = data;
  const series = [
    { name: 'calls', counts: data.calls },
    { name: 'failures', counts: data.failures },
  ] as const;
  return (
    <>
      <div class="unseen">
        <Title text="Overview" alerts={urgentCount} />
      </div>
      <div class="summary">
        <Stats>
          <Stat name="Tool calls" note={`to ${counted(tools.length, 'tool')}`}>
            {number(sums.calls)}
          </Stat>
          <Stat name="Failed" note={failedNote(sums)} bad={sums.failures > 0}>
            {number(sums.failures)}
          </Stat>
          <Stat name="Spent" note={sums.tokens > 0 ? counted(sums.tokens, 'token') : 'none reported'}>
            {tools.some(({ usd }) => usd !== undefined) ? dollars(sums.usd) : '–'}
          </Stat>
          <Stat name="Urgent" note={`of ${number(itemCount)} to look at`} bad={urgentCount > 0}>
            {number(urgentCount)}
          </Stat>
        </Stats>
        <Card>
          <h2 class="unseen">Calls and failures over time</h2>
          <Chart axis={data.axis} series={series} deploys={data.deploys} />
        </Card>
      </div>
      <div class="columns">
        <Card title="Needs attention" aside={itemCount > 1 && 'The worst first'}>
          {itemCount === 0 && (
            <Note>
              {sums.calls > 0 ? 'Nothing needs attention.' : 'No tool was called within this time range and server.'}
            </Note>
          )}
          <ol class="items">
            {items.slice(0, all ? undefined : FIRST_ITEMS).map((item) => (
              <Attention key={JSON.stringify([item.server, item.fingerprint ?? item.title])} item={item} />
            ))}
          </ol>
          {itemCount > FIRST_ITEMS && (
            <p class="more">
              <button type="button" class="link" onClick={() => setAll(!all)}>
                {all ? 'Show fewer' : `Show ${number(items.length - FIRST_ITEMS)} more`}
              </button>
              {all && itemCount > items.length && <a href={linkTo('failures')}>All failures</a>}
            </p>
          )}
        </Card>
        <Card title="Tools" aside={<a href={linkTo('tools')}>All tools</a>}>
          <ToolTable tools={tools} columns={['calls', 'failed', 'p95', 'cost']} limit={FIRST_TOOLS} />
        </Card>
      </div>
    </>
  );
}
