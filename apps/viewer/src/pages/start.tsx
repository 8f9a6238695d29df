import { useState } from 'preact/hooks';
import { status, useLive } from '../live.js';
import { Card, Code, Title } from '../parts/layout.js';

const EXAMPLE = ['uvx', 'mcp-server-git'];

/** A word as a shell takes it. Windows has no single quotes, and no expansion to fear in a path. */
function shellWord(word: string): string {
  if (/^[\w@%+=:,./-]+$/.test(word)) return word;
  return /^[a-z]:\\/i.test(word) ? `"${word}"` : `'${word.replaceAll("'", "'\\''")}'`;
}

function Snippet({ title, text }: { title: string; text: string }) {
  const [copied, setCopied] = useState(false);
  const copy = () => void navigator.clipboard.writeText(text).then(() => setCopied(true));
  const button = (
    <button type="button" class="button" onClick={copy} onBlur={() => setCopied(false)}>
      {copied ? 'Copied' : 'Copy'}
    </button>
  );
  return (
    <Card title={title} aside={button}>
      <Code>{text}</Code>
    </Card>
  );
}

/** What an empty journal shows. */
export function Start() {
  useLive('overview');
  const { run = [], folder = '' } = status.value ?? {};
  const [command, ...args] = [...run, ...EXAMPLE];
  return (
    <div class="start stack">
      <Title text="The journal is empty" />
      <p>
        Start a server through <code>mcp-instrument run</code>, and this page fills as soon as a client uses it. Put
        your own server's command in place of <code>{EXAMPLE.join(' ')}</code>.
      </p>
      <Snippet
        title="In your client's configuration"
        text={JSON.stringify({ mcpServers: { git: { command, args } } }, null, 2)}
      />
      <Snippet title="Or as a command" text={[...run, ...EXAMPLE].map(shellWord).join(' ')} />
      <Snippet
        title="Or in a TypeScript server"
        text={`instrumentMcpServer(server, { journal: ${JSON.stringify(folder)} });`}
      />
      <p class="muted">
        For an HTTP server, use <code>mcp-instrument proxy</code> with the same <code>--journal</code>. To look around
        first, run <code>mcp-instrument view --demo</code>.
      </p>
    </div>
  );
}
