import { join } from 'node:path';
import { defineCommand, NAME, say, Stop } from '../command.js';
import { exitAs } from '../exit.js';
import { JOURNAL_FLAG } from '../journal/flag.js';
import { folderToRead } from '../journal/read.js';
import { listen, parsePort, stopSignal } from '../listen.js';
import { Api } from '../view/api.js';
import { openInBrowser } from '../view/browser.js';
import { Demo } from '../view/demo/demo.js';
import { ViewServer } from '../view/server.js';

/** The build puts this file beside main.mjs, the demo's server and the page's folder. */
const BUILT = import.meta.dirname;

export default defineCommand(
  {
    usage: '[OPTIONS]',
    flags: {
      port: { value: 'N', help: 'The port to listen on, at 127.0.0.1. Default: a free one.' },
      'no-open': { help: 'Prints the address, and opens no browser.' },
      demo: { help: "Shows a small shop's incident as it happens, from a temporary journal." },
      ...JOURNAL_FLAG,
    },
    examples: [`${NAME} view`, `${NAME} view --demo`, `${NAME} view --port 4000 --no-open --journal ./journal`],
  },
  async (flags) => {
    if (flags.demo && flags.journal) throw new Stop('--demo has a journal of its own, and does not go with --journal.');
    const port = parsePort(flags.port);
    const demo = flags.demo && new Demo(BUILT);
    const ended = stopSignal().then(async (signal) => {
      await demo?.stop();
      return exitAs(0, signal);
    });
    const folder = demo?.journal ?? folderToRead(flags.journal);
    const run = [process.execPath, join(BUILT, 'main.mjs'), 'run', '--journal', folder, '--'];
    const api = new Api({ folder, demo: demo !== undefined, run });
    const server = new ViewServer(api, join(BUILT, 'page'));
    const origin = await listen(server.http, '127.0.0.1', port);
    if (demo) say('Playing an incident, which takes a few seconds.');
    await demo?.play();
    console.log(origin + server.path);
    if (!flags['no-open']) openInBrowser(origin + server.singleUsePath());
    await api.prepare();
    return ended;
  },
);
