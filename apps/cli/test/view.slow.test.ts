import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import AxeBuilder from '@axe-core/playwright';
import { chromium } from 'playwright-core';
import { emptyFolder, read, ROOT } from '../../../test/kit/folders.js';
import { describeWith } from '../../../test/kit/programs.js';
import { until } from '../../../test/kit/until.js';
import { BASE_ENV, connectTo, SHOP } from './kit/command.js';
import { playIncident } from './kit/incident.js';
import { call, journalOf, markedEntries, shown, startView } from './kit/view.js';

jest.setTimeout(240_000);

describeWith('chromium', 'the page in Chromium', () => {
  let browser, page, errors, requests;

  beforeAll(async () => {
    const executablePath = execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
    browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
  });
  afterAll(() => browser.close());

  beforeEach(async () => {
    page = await (await browser.newContext()).newPage();
    [errors, requests] = [[], []];
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('console', (message) => /Content Security|Trusted/.test(message.text()) && errors.push(message.text()));
    page.on('request', (request) => requests.push(request.url()));
  });
  afterEach(async () => {
    await page.context().close();
    expect(errors).toEqual([]);
  });

  async function open(journal: string) {
    const view = await startView(['--journal', journal]);
    await page.goto(view.url);
    return view;
  }

  const text = () => page.locator('main').textContent();
  const follow = (name: string | RegExp) => page.getByRole('link', { name }).first().click();
  const tab = (name: string) => page.getByRole('navigation').getByRole('link', { name }).click();

  async function sees(...texts: string[]) {
    for (const wanted of texts) await page.locator('main', { hasText: wanted }).waitFor();
  }

  /** No violation by axe and nothing wider than the window, in light and wide, and in dark and narrow. */
  async function isUsable() {
    for (const [colorScheme, width] of [
      ['dark', 360],
      ['light', 1280],
    ] as const) {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize({ width, height: 800 });
      const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
      expect(violations.map(({ id, nodes }) => [id, nodes[0].html, nodes[0].failureSummary])).toEqual([]);
      expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(width);
    }
  }

  test('it answers the incident, on pages that pass axe and load nothing from elsewhere', async () => {
    const { origin } = await open(await playIncident());
    await sees('summarise was called 20 times', '$0.67', 'invoice failed in 6 of 12 calls', "(reading 'address')");
    expect(await page.title()).toBe('(4) Overview · mcp-instrument');
    await isUsable();

    await follow('forecast failed in 4 of 8 calls');
    await sees('At faultlocation', 'new in version 1.5.0 (after 1.4.0)', 'Callerstrip-planner4', 'Clientstest 1.0.04');
    await isUsable();

    await follow(/^forecast$/);
    await sees('1.4.0 → 1.5.0');
    expect(await page.locator('del').first().textContent()).toContain('"city"');
    expect(await page.locator('ins').first().textContent()).toContain('"location"');
    await isUsable();

    await tab('Overview');
    await follow('summarise was called 20 times');
    await sees('Caller night-shift', 'for $0.74');
    expect([await page.locator('.band').count(), await page.locator('tr.looping').count()]).toEqual([1, 20]);
    await page.locator('.opener').first().click();
    await sees('Modelgpt-4o');
    await isUsable();

    for (const [name, wanted] of [
      ['Failures', 'argument location'],
      ['Tools', '1 change, breaking'],
      ['Calls', 'tools/list'],
    ]) {
      await tab(name);
      await sees(wanted);
      await isUsable();
    }
    expect(requests.filter((url) => !url.startsWith(`${origin}/`))).toEqual([]);
  });

  test('markup and control characters in any text are shown as text', async () => {
    await open(journalOf(markedEntries()).path);
    async function showsAsText(...names: string[]) {
      await sees(...names.map(shown));
      expect(await page.locator('main img').count()).toBe(0);
      expect((await page.content()).match(/[^\P{Cc}\n]|\p{Cf}/u)).toBeNull();
    }
    await showsAsText('tool', 'text', 'finding', 'path', 'callerId', 'client');
    await page.getByLabel('Server').selectOption(shown('server'));
    await tab('Failures');
    await sees('First seen');
    await showsAsText('tool', 'text', 'path');
    await follow(shown('tool'));
    await showsAsText('stack', 'signature', 'server', 'version', 'client', 'clientVersion', 'callerId');
    await isUsable();
    await follow(shown('callerId'));
    await page.locator('.opener').click();
    await showsAsText('finding', 'model', 'arguments', 'result', 'resourceUri');
    await follow(shown('tool'));
    await page.reload();
    await showsAsText('description', 'version1', 'version2');
    await sees('"property1<img src=x', '"property2<img src=x');
    await tab('Calls');
    await showsAsText('method', 'prompt');
    expect(requests.filter((url) => url.endsWith('/x'))).toEqual([]);
  });

  test('calls arrive live, and a keyboard can search, pause and filter them, in links that survive a reload', async () => {
    const journal = journalOf([
      call({ tool: 'first' }),
      call({ tool: 'elsewhere', server: 'depot' }),
      call({ tool: 'ancient', at: Date.now() - 7_200_000 }),
    ]);
    await open(journal.path);
    await page.getByRole('navigation').getByRole('link', { name: 'Calls' }).press('Enter');
    await page.getByRole('button', { name: 'Pause' }).waitFor();
    journal.add([call({ tool: 'second' })]);
    await sees('second');

    await page.getByRole('button', { name: 'Pause' }).press('Space');
    journal.add([call({ tool: 'third' })]);
    await page.waitForResponse(async (response) => (await response.text()).includes('third'));
    await page.waitForResponse(/api\/calls/);
    expect(await text()).not.toContain('third');
    await page.keyboard.press('Enter');
    await sees('third');

    await page.getByLabel('Server').selectOption('shop');
    await page.getByLabel('Time range').selectOption('1h');
    await page.keyboard.type('/E');
    const names = async () => (await page.locator('td .name').allTextContents()).join();
    await until(async () => (await names()) === 'third,second,first');
    await page.keyboard.type('COND');
    await until(async () => (await names()) === 'second');
    await page.reload();
    await until(async () => (await names()) === 'second');
    expect([await page.getByLabel('Time range').inputValue(), await page.getByRole('searchbox').inputValue()]).toEqual([
      '1h',
      'ECOND',
    ]);
  });

  test('an empty journal shows a client configuration that fills it', async () => {
    await open(join(emptyFolder().path, 'not made yet'));
    await sees('The journal is empty');
    await isUsable();
    const { command, args } = JSON.parse(await page.locator('pre').first().textContent()).mcpServers.git;
    await (await connectTo('legacy', [command, ...args.slice(0, args.indexOf('--') + 1), ...SHOP])).listTools();
    await sees('Needs attention');
  });

  test('it says when its server is lost, keeps what it shows, and asks for the new address after a restart', async () => {
    const journal = journalOf([call({ tool: 'kept' })]).path;
    const { child, ended, origin } = await open(journal);
    await sees('kept');
    child.kill('SIGTERM');
    await ended;
    await page.getByRole('alert').getByText('is lost').waitFor();
    expect(await text()).toContain('kept');
    await isUsable();
    await startView(['--journal', journal, '--port', new URL(origin).port]);
    await page.getByRole('alert').getByText('Open the whole address').waitFor();
  });

  test.each(["the command's tarball", "the repository's demo"])('%s shows the demo', async (source) => {
    let args = [join(ROOT, 'apps/demo-stateless-http/dist/main.mjs'), '--view'];
    if (source.endsWith('tarball')) {
      const project = emptyFolder({ 'package.json': '{}' });
      await project.run(
        'npm',
        'install',
        '--prefer-offline',
        join(ROOT, `artifacts/x-cli-${JSON.parse(read('package.json')).version}.tgz`),
      );
      args = [join(project.path, 'node_modules/.bin/mcp-instrument'), 'view', '--demo'];
    }
    const child = spawn(process.execPath, [...args, '--no-open'], { env: BASE_ENV });
    try {
      await page.goto(String((await once(child.stdout, 'data'))[0]));
      await sees('invoice failed', 'wasted', 'Clients reject refund');
    } finally {
      child.kill();
      await once(child, 'close');
    }
  });

  test('no token, a foreign Host and a foreign Origin get nothing', async () => {
    const { origin, token, url } = await startView(['--journal', journalOf([call()]).path]);
    expect((await page.goto(origin)).status()).toBe(401);
    // Chromium takes any name under localhost to this machine, as a rebinding name server would.
    expect((await page.goto(url.replace('127.0.0.1', 'foreign.localhost'))).status()).toBe(403);

    const foreign = createServer((_request, response) =>
      response.setHeader('Content-Type', 'text/html').end('<p>Foreign'),
    );
    await once(foreign.listen(0, '127.0.0.1'), 'listening');
    try {
      await page.goto(`http://127.0.0.1:${(foreign.address() as any).port}`);
      const fetched = (mode) =>
        page.evaluate(
          `fetch('${origin}/api/calls?token=${token}', { mode: '${mode}' }).then(() => 'read', () => 'refused')`,
        );
      expect([await fetched('cors'), await fetched('no-cors')]).toEqual(['refused', 'refused']);
    } finally {
      foreign.close().closeAllConnections();
    }
  });
});
