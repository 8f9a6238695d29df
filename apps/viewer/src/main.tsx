import { render, type FunctionComponent } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { status, trouble } from './live.js';
import { Caller } from './pages/caller.js';
import { Calls } from './pages/calls.js';
import { Failure } from './pages/failure.js';
import { Failures } from './pages/failures.js';
import { Overview } from './pages/overview.js';
import { Start } from './pages/start.js';
import { Tool } from './pages/tool.js';
import { Tools } from './pages/tools.js';
import { Header } from './parts/header.js';
import { route } from './route.js';
import { counted } from './wording.js';

/** Each page, and the tab that it is under. */
const PAGES = new Map<string, readonly [FunctionComponent, string]>([
  ['overview', [Overview, 'overview']],
  ['failures', [Failures, 'failures']],
  ['failure', [Failure, 'failures']],
  ['calls', [Calls, 'calls']],
  ['caller', [Caller, 'calls']],
  ['tools', [Tools, 'tools']],
  ['tool', [Tool, 'tools']],
]);

function Footer() {
  if (!status.value) return null;
  const { folder, demo, skippedLines } = status.value;
  return (
    <footer>
      {demo ? (
        'This is a demo. Its journal is deleted when the command ends.'
      ) : (
        <>
          The journal is in <code>{folder}</code>.
        </>
      )}
      {skippedLines > 0 && ` Skipped ${counted(skippedLines, 'damaged line')}.`}
    </footer>
  );
}

function App() {
  const { page, parameters } = route.value;
  const [Page, tab] = PAGES.get(page) ?? [Overview, 'overview'];
  const place = JSON.stringify([page, parameters.name && parameters.of, parameters.name, parameters.caller]);
  const main = useRef<HTMLElement>(null);
  const newerFiles = status.value?.newerFiles ?? 0;
  const empty = status.value?.servers.length === 0;

  // The link that had the focus has gone with its page.
  useEffect(() => {
    if (status.peek() && document.activeElement === document.body) main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [place]);

  return (
    <>
      <Header tab={tab} />
      <main ref={main} tabIndex={-1}>
        <div role="alert">{trouble.value && <p class="banner">{trouble.value}</p>}</div>
        {newerFiles > 0 && (
          <p class="banner">
            A newer version wrote {counted(newerFiles, 'file')} of the journal. Upgrade to see what is in them.
          </p>
        )}
        {empty ? <Start /> : <Page key={place} />}
      </main>
      <Footer />
    </>
  );
}

render(<App />, document.body);
