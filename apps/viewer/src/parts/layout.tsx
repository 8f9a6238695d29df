// The frames that pages are built from.
import type { ComponentChildren } from 'preact';
import { useEffect } from 'preact/hooks';
import { now, status, trouble } from '../live.js';
import { route } from '../route.js';
import { moment, roughly } from '../wording.js';

interface Parent {
  children?: ComponentChildren;
}

/** The page's heading, which also names the browser's tab. `alerts` is shown there, for a tab in the background. */
export function Title({
  text,
  above,
  alerts = 0,
  children,
}: Parent & { text: string; above?: ComponentChildren; alerts?: number }) {
  useEffect(
    () => void (document.title = `${alerts > 0 ? `(${alerts}) ` : ''}${text} · mcp-instrument`),
    [text, alerts],
  );
  return (
    <div class="title">
      <div>
        {above && <p class="above">{above}</p>}
        <h1>{text}</h1>
      </div>
      {children}
    </div>
  );
}

export const Card = ({ title, aside, children }: Parent & { title?: string; aside?: ComponentChildren }) => (
  <section class="card">
    {title && (
      <div class="card-head">
        <h2>{title}</h2>
        {aside && <div class="aside">{aside}</div>}
      </div>
    )}
    {children}
  </section>
);

export const Stats = ({ children }: Parent) => <dl class="stats">{children}</dl>;

export const Stat = ({
  name,
  note,
  bad,
  children,
}: Parent & { name: string; note?: string | false; bad?: boolean }) => (
  <div class="card">
    <dt>{name}</dt>
    <dd>
      <strong class={bad ? 'bad' : undefined}>{children}</strong> {note && <span class="muted">{note}</span>}
    </dd>
  </div>
);

export const Note = ({ children }: Parent) => <p class="note">{children}</p>;

export const Loading = () => <Note>{trouble.value ? 'There is nothing to show yet.' : 'Reading the journal…'}</Note>;

/** For a link to something that the time range or the server filter leaves out. */
export const Missing = ({ what }: { what: string }) => (
  <>
    <Title text={`No such ${what}`} />
    <Card>
      <Note>The journal has no such {what} within this time range and server.</Note>
    </Card>
  </>
);

/** Text that keeps its lines. A keyboard can scroll it. */
export const Code = ({ children }: Parent) => <pre tabIndex={0}>{children}</pre>;

export function Ago({ time }: { time: string }) {
  const at = Date.parse(time);
  const ms = now.value - at;
  return (
    <time dateTime={time} title={moment(at)}>
      {ms < 5000 ? 'just now' : `${roughly(ms)} ago`}
    </time>
  );
}

/** A server's name, where there are several to tell apart. */
export function ServerName({ name }: { name: string }) {
  const several = (status.value?.servers.length ?? 0) > 1 && !route.value.parameters.server;
  return several ? <span class="server">{name}</span> : null;
}

/** Named values. Those that are absent are left out. */
export const Facts = ({ facts }: { facts: Record<string, ComponentChildren> }) => (
  <dl class="facts">
    {Object.entries(facts).map(
      ([name, value]) =>
        Boolean(value) && (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ),
    )}
  </dl>
);

/** A bar for a share between 0 and 1. The number always stands beside it. */
export const Meter = ({ share, bad }: { share: number; bad?: boolean }) => (
  <span class={bad ? 'meter bad' : 'meter'}>
    <span style={{ width: `${Math.min(100, Math.ceil(100 * share) || 0)}%` }} />
  </span>
);
