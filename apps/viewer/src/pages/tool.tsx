import type { Views } from '../contract.js';
import { useLive } from '../live.js';
import { FailureTable } from '../parts/failure-table.js';
import { Card, Code, Loading, Missing, Note, Stat, Stats, Title } from '../parts/layout.js';
import { linkTo } from '../route.js';
import { counted, dollars, duration, failedNote, joined, moment, number } from '../wording.js';

function DiffLine({ line }: { line: string }) {
  if (line.startsWith('+')) return <ins>{line}</ins>;
  return line.startsWith('-') ? <del>{line}</del> : <span>{line}</span>;
}

function Change({ change }: { change: NonNullable<Views['tool']>['changes'][number] }) {
  const { sentence, at, version, previousVersion, diff } = change;
  const versions = previousVersion === version ? version : joined(' → ', previousVersion, version);
  return (
    <li class="change">
      <h3>{sentence}</h3>
      <p class="muted">{joined(', version ', moment(at), versions)}</p>
      {diff ? (
        <pre class="diff">
          {diff.map((lines, hunk) => (
            <code key={hunk}>
              {lines.map((line, index) => (
                <DiffLine key={index} line={line} />
              ))}
            </code>
          ))}
        </pre>
      ) : (
        <p>Too many lines differ to show them.</p>
      )}
    </li>
  );
}

export function Tool() {
  const data = useLive('tool');
  if (!data) return data === null ? <Missing what="tool" /> : <Loading />;
  const { row, description, definition, changes } = data;
  const {
    server,
    name,
    calls = 0,
    failures = 0,
    suspected = 0,
    p50Ms = 0,
    p95Ms = 0,
    tokens = 0,
    usd,
    size,
    rejection,
  } = row;
  return (
    <>
      <Title
        text={name || '(no name)'}
        above={
          <>
            <a href={linkTo('tools')}>Tools</a> / {server}
          </>
        }
      >
        <a class="button" href={linkTo('calls', { of: server, tool: name })}>
          See its calls
        </a>
      </Title>
      {description && <p class="description">{description}</p>}
      {rejection && <p class="banner">{rejection}.</p>}
      <Stats>
        <Stat name="Calls">{number(calls)}</Stat>
        <Stat name="Failed" note={calls > 0 && failedNote({ calls, failures, suspected })} bad={failures > 0}>
          {number(failures)}
        </Stat>
        <Stat name="p95" note={calls > 0 && `p50 is ${duration(p50Ms)}`}>
          {calls > 0 ? duration(p95Ms) : '–'}
        </Stat>
        <Stat name="Spent" note={tokens > 0 && counted(tokens, 'token')}>
          {usd === undefined ? '–' : dollars(usd)}
        </Stat>
      </Stats>
      {data.failures.length > 0 && (
        <Card>
          <FailureTable rows={data.failures} />
        </Card>
      )}
      <div class="halves">
        <Card title="Changes" aside={changes.length > 1 && 'The latest first'}>
          {changes.length === 0 && <Note>Its definition has not changed within this time range.</Note>}
          <ol>
            {changes.map((change) => (
              <Change key={`${change.previousHash ?? ''} ${change.currentHash ?? ''}`} change={change} />
            ))}
          </ol>
        </Card>
        <Card title="Definition" aside={size !== undefined && counted(size, 'character')}>
          {definition ? <Code>{definition}</Code> : <Note>No current listing in the journal has this tool.</Note>}
        </Card>
      </div>
    </>
  );
}
