import { Fragment } from 'preact';
import type { Call } from '../contract.js';
import { callerLink, failureLink, toolLink } from '../route.js';
import { dollars, duration, joined, moment, number } from '../wording.js';
import { Code, Facts, ServerName } from './layout.js';

const requestOf = (call: Call) => (call.type === 'request' ? call : undefined);

/** The tool or prompt, or else the method. */
export const subjectOf = (call: Call): string =>
  call.tool ?? requestOf(call)?.prompt ?? requestOf(call)?.method ?? call.server;

/** How it ended, in a word that is also a class in the styles. */
export function endOf(call: Call): string {
  if (call.type === 'late') return 'noted';
  if (call.failure?.channel === 'unflagged') return 'suspected';
  return { success: 'ok', error: 'failed', cancelled: 'cancelled', pending: 'pending' }[call.outcome];
}

const messageOf = (call: Call) => requestOf(call)?.failure?.text ?? requestOf(call)?.failure?.message;

function Details({ call }: { call: Call }) {
  const { server, tool, findings, inputTokens, outputTokens } = call;
  const caller = call.callerId ?? call.caller;
  const request = requestOf(call);
  const failure = request?.failure;
  const facts = {
    Started: new Date(call.at).toISOString(),
    Request: joined(' over ', request?.method, request?.transport),
    Took: request && duration(request.ms),
    Tool: tool && <a href={toolLink(server, tool)}>{tool}</a>,
    Server: joined(' ', server, call.version),
    Client: joined(' ', call.client, call.clientVersion),
    Caller: caller && <a href={callerLink(caller)}>{caller}</a>,
    Failure: failure?.fingerprint && <a href={failureLink(server, failure.fingerprint)}>{failure.fingerprint}</a>,
    Message: messageOf(call),
    'At fault': failure?.paths?.join(', '),
    Findings: findings?.map(({ message }) => <p key={message}>{message}.</p>),
    Task: request?.taskStatus,
    Model: call.model,
    Tokens: inputTokens !== undefined && `${number(inputTokens)} in, ${number(outputTokens ?? 0)} out`,
    Cost: call.usd !== undefined && dollars(call.usd),
    'Result size': request?.size !== undefined && `${number(request.size)} characters`,
    Resource: request?.resourceUri,
    Arguments: request?.arguments && <Code>{request.arguments}</Code>,
    Result: request?.result && <Code>{request.result}</Code>,
  };
  return <Facts facts={facts} />;
}

interface Props {
  calls: readonly Call[];
  /** The id of the call whose details are shown. */
  opened: number | undefined;
  onOpen: (id: number | undefined) => void;
  /** The ids of the calls that are part of a loop. */
  looping?: ReadonlySet<number>;
}

export const CallTable = ({ calls, opened, onOpen, looping }: Props) => (
  <table class="calls">
    <thead>
      <tr>
        <th class="w-time">Time</th>
        <th>Call</th>
        <th class="wide w-caller">Caller</th>
        <th class="figure w-number">Took</th>
        <th class="figure wide w-number">Cost</th>
      </tr>
    </thead>
    <tbody>
      {calls.map((call) => {
        const { id, findings = [] } = call;
        const [caller, end] = [call.callerId ?? call.caller, endOf(call)];
        return (
          <Fragment key={id}>
            <tr class={looping?.has(id) ? 'looping' : undefined}>
              <td>
                <button
                  type="button"
                  class="opener"
                  aria-expanded={id === opened}
                  onClick={() => onOpen(id === opened ? undefined : id)}
                >
                  {moment(call.at)}
                </button>
              </td>
              <td>
                <div class="line single">
                  <span class={`dot ${end}`} />
                  <span class={call.tool === undefined ? 'name muted' : 'name'}>{subjectOf(call)}</span>
                  <ServerName name={call.server} />
                  {end !== 'ok' && <span class={end === 'failed' ? 'badge bad' : 'badge'}>{end}</span>}
                  {findings.map(({ kind }, index) => (
                    <span key={index} class="badge warn">
                      {kind.replace(/[A-Z]/g, ' $&').toLowerCase()}
                    </span>
                  ))}
                  <span class="message">{messageOf(call) ?? findings[0]?.message}</span>
                </div>
              </td>
              <td class="wide cut">{caller && <a href={callerLink(caller)}>{caller}</a>}</td>
              <td class="figure">{call.type === 'request' && duration(call.ms)}</td>
              <td class="figure wide">{call.usd !== undefined && dollars(call.usd)}</td>
            </tr>
            {id === opened && (
              <tr class="details">
                <td colSpan={3}>
                  <Details call={call} />
                </td>
                <td class="wide" colSpan={2} />
              </tr>
            )}
          </Fragment>
        );
      })}
    </tbody>
  </table>
);
