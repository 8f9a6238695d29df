import type { Call } from '../contract.js';
import { loopsIn, type Loop } from '../loops.js';
import { useCallFeed } from '../parts/call-feed.js';
import { CallTable, endOf, subjectOf } from '../parts/call-table.js';
import { Card, Loading, Missing, Title } from '../parts/layout.js';
import { linkTo, route } from '../route.js';
import { counted, dollars, duration, joined, moment } from '../wording.js';

const LEAST_STEPS = 30;

/** One lane for each tool, and one step for each call. Steps are in order and not to scale, so a fast loop stays visible. */
function Timeline({ calls, loops }: { calls: readonly Call[]; loops: readonly Loop[] }) {
  const steps = calls.filter((call) => call.type === 'request').reverse();
  const lanes = [...new Set(steps.map(subjectOf))];
  const share = (count: number) => `${(100 * count) / Math.max(LEAST_STEPS, steps.length)}%`;
  return (
    <div
      class="timeline"
      role="img"
      aria-label={`${counted(steps.length, 'call')} in order, with ${counted(loops.length, 'loop')}.`}
    >
      {lanes.map((lane) => (
        <div key={lane} class="lane">
          <span class="cut">{lane}</span>
          <div class="track">
            {loops.map(({ ids }) => {
              const places = steps.flatMap((call, place) =>
                ids.includes(call.id) && subjectOf(call) === lane ? [place] : [],
              );
              const [first, last = 0] = [places[0], places.at(-1)];
              return (
                first !== undefined && (
                  <span key={ids[0]} class="band" style={{ left: share(first), width: share(last - first + 1) }} />
                )
              );
            })}
            {steps.map(
              (call, place) =>
                subjectOf(call) === lane && (
                  <span
                    key={call.id}
                    class={`step ${endOf(call)}`}
                    style={{ left: share(place), width: share(1) }}
                    title={`${moment(call.at)}, ${endOf(call)}, ${duration(call.ms)}`}
                  />
                ),
            )}
          </div>
        </div>
      ))}
    </div>
  );
}

export function Caller() {
  const { calls, table, pauseButton, paging } = useCallFeed();
  if (!calls) return <Loading />;
  const [latest, first] = [calls[0], calls.at(-1)];
  if (!latest || !first) return <Missing what="caller" />;
  const loops = loopsIn(calls);
  const usd = calls.reduce((sum, call) => sum + (call.usd ?? 0), 0);
  const requests = calls.filter(({ type }) => type === 'request').length;
  const span = `${counted(requests, 'call')} in order, from ${moment(first.at)} to ${moment(latest.at)}`;
  return (
    <>
      <Title text={`Caller ${route.value.parameters.caller ?? ''}`} above={<a href={linkTo('calls')}>Calls</a>}>
        {pauseButton}
      </Title>
      <Card title="Timeline" aside={joined(', ', span, usd > 0 && `for ${dollars(usd)}`)}>
        <Timeline calls={calls} loops={loops} />
        {loops.map(({ message, ids }) => (
          <p key={ids[0]} class="loop">
            <span class="badge warn">loop</span> {message}.
          </p>
        ))}
      </Card>
      <Card>
        <CallTable calls={calls} looping={new Set(loops.flatMap(({ ids }) => ids))} {...table} />
        {paging}
      </Card>
    </>
  );
}
