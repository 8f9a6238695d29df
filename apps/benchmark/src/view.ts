// `mcp-instrument view`, and its page in Chromium: on 100,000 calls, while 1,000 more come each second, and on a full journal.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { chromium, type Browser } from 'playwright-core';
import { Journal, MAIN, PRINT_PEAK } from './journal.js';
import { medians, printTable } from './measure.js';

const ROUNDS = 5;
const WRITE_EVERY_MS = 200;
const WATCH_MS = 10_000;

/** Runs in the page, and gives the time between each two frames. */
const FRAME_GAPS = `new Promise((resolve) => {
  const times = [];
  const frame = (now) => times.push(now) && now - times[0] < ${WATCH_MS}
    ? requestAnimationFrame(frame)
    : resolve(times.slice(1).map((time, n) => time - times[n]));
  requestAnimationFrame(frame);
})`;

async function startView({ folder }: Journal) {
  const args = ['--import', PRINT_PEAK, MAIN, 'view', '--no-open', '--journal', folder];
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit'] });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const kill = () => child.kill();
  process.on('exit', kill);
  const url = String((await lines.next()).value);
  return {
    url,
    /** Gives the most memory that it has had, in MB. */
    async stop() {
      process.off('exit', kill);
      kill();
      const [peak] = await Promise.all([lines.next(), once(child, 'close')]);
      return Number(peak.value) / 1024;
    },
  };
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** From the printed address to the overview on the screen, with a command that has only just started. */
async function overviewMs(browser: Browser, journal: Journal): Promise<number> {
  const page = await browser.newPage();
  const view = await startView(journal);
  const ms = await timed(async () => {
    await page.goto(view.url);
    await page
      .locator('.stats strong', { hasText: journal.calls.toLocaleString('en-US') })
      .first()
      .waitFor();
  });
  await Promise.all([page.close(), view.stop()]);
  return ms;
}

async function underLoad(browser: Browser, journal: Journal): Promise<string[][]> {
  const [page, view] = await Promise.all([browser.newPage(), startView(journal)]);
  const writing = setInterval(() => journal.add(WRITE_EVERY_MS, Date.now()), WRITE_EVERY_MS);
  const rows = [];
  for (const name of ['overview', 'calls']) {
    await page.goto(`${view.url}#/${name}`);
    await page
      .locator(name === 'calls' ? '.opener' : '.item')
      .first()
      .waitFor();
    const before = await page.locator('main').textContent();
    const gaps = (await page.evaluate<number[]>(FRAME_GAPS)).sort((a, b) => b - a);
    if (before === (await page.locator('main').textContent())) throw new Error('The page stood still.');
    rows.push([`1,000 calls a second, ${name}: frames a second`, ((1000 * gaps.length) / WATCH_MS).toFixed(0)]);
    rows.push([`1,000 calls a second, ${name}: longest frame, ms`, (gaps[0] ?? NaN).toFixed(0)]);
  }
  clearInterval(writing);
  await Promise.all([page.close(), view.stop()]);
  return rows;
}

async function whenFull(journal: Journal): Promise<string[][]> {
  journal.fill();
  const view = await startView(journal);
  const questions = {
    'first overview': 'overview?',
    'next overview': 'overview?',
    'the last 24 hours': 'overview?range=24h',
    'latest calls': 'calls?',
    'a search that finds nothing': 'calls?q=nothing',
  };
  const rows = [];
  for (const [name, question] of Object.entries(questions)) {
    const ms = await timed(async () => (await fetch(view.url.replace('/?', `/api/${question}&`))).json());
    rows.push([`256 MB: ${name}, ms`, ms.toFixed(0)]);
  }
  return [
    ...rows,
    [`256 MB, ${journal.calls.toLocaleString('en-US')} calls: most memory, MB`, (await view.stop()).toFixed(0)],
  ];
}

/** Needs `chromium` on the PATH. */
export async function benchView(): Promise<void> {
  const executablePath = spawnSync('which', ['chromium'], { encoding: 'utf8' }).stdout.trim();
  if (!executablePath) {
    console.log('Skipped the viewer, because chromium is not installed.\n');
    return;
  }
  const browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
  const [journal, full] = [new Journal(), new Journal()];
  try {
    for (let minutesAgo = 100; minutesAgo > 0; minutesAgo--) journal.add(1000, Date.now() - minutesAgo * 60_000);
    const [ms = NaN] = await medians([journal], ROUNDS, () => overviewMs(browser, journal));
    const first = ['100,000 calls: overview on the screen, ms (target 1,000)', ms.toFixed(0)];
    printTable([['The viewer', ''], first, ...(await underLoad(browser, journal)), ...(await whenFull(full))]);
  } finally {
    await browser.close();
    for (const { folder } of [journal, full]) rmSync(folder, { recursive: true });
  }
}
