import { useLive } from '../live.js';
import { Chart } from '../parts/chart.js';
import { FailureTable } from '../parts/failure-table.js';
import { Ago, Card, Code, Facts, Loading, Meter, Missing, Note, Title } from '../parts/layout.js';
import { callerLink, linkTo, toolLink } from '../route.js';
import { counted, dollars, moment, number } from '../wording.js';

const SHOWN_NAMES = 8;

interface BreakdownProps {
  title: string;
  counts: readonly { name: string; count: number }[];
  total: number;
  /** How many of the total have no name. */
  unknown?: number;
  link?: (name: string) => string;
}

const Breakdown = ({ title, counts, total, unknown = 0, link }: BreakdownProps) => (
  <Card title={title} aside={counts.length > SHOWN_NAMES && `The ${SHOWN_NAMES} most frequent`}>
    {counts.length === 0 && <Note>None is known.</Note>}
    <ul class="breakdown">
      {counts.slice(0, SHOWN_NAMES).map(({ name, count }) => (
        <li key={name}>
          <span class="cut">{link ? <a href={link(name)}>{name}</a> : name}</span>
          <span class="figure">{number(count)}</span>
          <Meter share={count / total} />
        </li>
      ))}
    </ul>
    {counts.length > 0 && unknown > 0 && <Note>Unknown for {counted(unknown, 'call')}.</Note>}
  </Card>
);

const Seen = ({ time }: { time: string }) => (
  <>
    {moment(Date.parse(time))}{' '}
    <span class="muted">
      (<Ago time={time} />)
    </span>
  </>
);

export function Failure() {
  const data = useLive('failure');
  if (!data) return data === null ? <Missing what="failure" /> : <Loading />;
  const { failure, item, sameCause } = data;
  const { server, tool, fingerprint, count, validationPaths } = failure;
  const facts = {
    'At fault': validationPaths.length > 0 && <code>{validationPaths.join(', ')}</code>,
    'First seen': <Seen time={failure.firstSeen} />,
    'Last seen': <Seen time={failure.lastSeen} />,
    Tool: data.isTool && <a href={toolLink(server, tool)}>{tool}</a>,
    Server: server,
    ...data.kind,
    Cost: failure.usd > 0 && dollars(failure.usd),
    Fingerprint: <code>{fingerprint}</code>,
  };
  return (
    <>
      <Title text={item.title} above={<a href={linkTo('failures')}>Failures</a>}>
        <a class="button" href={linkTo('calls', { of: server, fingerprint })}>
          See these calls
        </a>
      </Title>
      <div class="columns">
        <div class="stack">
          <Card>
            <div class={item.urgent ? 'item urgent' : 'item'}>
              {item.quote && <p class="quote">{item.quote}</p>}
              <p class="muted">{item.details.join(' ')}</p>
              <p>
                <b class="next">Next</b> {item.advice}
              </p>
            </div>
          </Card>
          <Card title="Trend">
            <Chart axis={data.axis} series={[{ name: 'failures', counts: data.trend }]} deploys={data.deploys} />
          </Card>
        </div>
        <Card title="Facts">
          <Facts facts={facts} />
        </Card>
      </div>
      {failure.stack && (
        <Card title="Latest stack">
          <Code>{failure.stack}</Code>
        </Card>
      )}
      <div class="thirds">
        <Breakdown title="Versions" counts={failure.versions} total={count} />
        <Breakdown title="Clients" counts={failure.clients} total={count} unknown={failure.withoutClient} />
        <Breakdown
          title="Callers"
          counts={failure.callers}
          total={count}
          unknown={failure.withoutCaller}
          link={callerLink}
        />
      </div>
      {sameCause.length > 0 && (
        <Card title="Other failures with the same cause">
          <FailureTable rows={sameCause} />
        </Card>
      )}
    </>
  );
}
