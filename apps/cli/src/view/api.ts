import { LRUCache } from 'lru-cache';
import { Stop } from '../command.js';
import { answersOf } from '../report/answers.js';
import { clockIn } from '../report/clock.js';
import { LatestCalls, type Search } from './calls.js';
import { Follower, type Fold } from './follower.js';
import * as pages from './pages.js';
import { matchesLink } from './page-text.js';
import { Everything, Totals, type Scope } from './totals.js';

const RANGES_MS = { '15m': 900_000, '1h': 3_600_000, '24h': 86_400_000, '7d': 604_800_000, all: Infinity };
export type Range = keyof typeof RANGES_MS;

/** What the page says about the journal itself. */
export interface Setting {
  readonly folder: string;
  readonly demo: boolean;
  /** The command line that puts a server behind `run`, less the server's own. */
  readonly run: readonly string[];
}

export interface Status extends Setting {
  readonly servers: readonly string[];
  readonly skippedLines: number;
  readonly newerFiles: number;
}

/** What each path under /api/ gives. */
export type Views = {
  readonly [Name in 'overview' | 'failures' | 'failure' | 'tools' | 'tool']: ReturnType<(typeof pages)[Name]>;
} & { readonly calls: LatestCalls['found'] };

export interface Reply<Name extends keyof Views> {
  readonly status: Status;
  readonly data: Views[Name];
}

/** The followers of the last few questions, so that asking again reads only what is new. */
function followers<Kept extends Fold>(folder: string, max: number) {
  const kept = new LRUCache<string, Follower<Kept>>({ max });
  return async (question: unknown, newFold: () => Kept, signal: AbortSignal) => {
    const key = JSON.stringify(question);
    const follower = kept.get(key) ?? new Follower(folder, newFold);
    kept.set(key, follower);
    return (await follower.caughtUp(signal)).fold;
  };
}

/** Answers the page's questions from a journal. */
export class Api {
  readonly #setting: Setting;
  readonly #everything: Follower<Everything>;
  readonly #totals: ReturnType<typeof followers<Totals>>;
  readonly #calls: ReturnType<typeof followers<LatestCalls>>;

  constructor(setting: Setting) {
    this.#setting = setting;
    this.#everything = new Follower(setting.folder, () => new Everything());
    this.#totals = followers(setting.folder, 4);
    this.#calls = followers(setting.folder, 8);
  }

  /** Reads the journal ahead of the first question. */
  async prepare(): Promise<void> {
    await this.#everything.caughtUp();
  }

  /** Gives nothing for a view that does not exist. */
  async answer(view: string, query: URLSearchParams, signal: AbortSignal): Promise<Reply<keyof Views> | undefined> {
    const given = (name: string) => query.get(name) ?? undefined;
    const { fold: everything, reader } = await this.#everything.caughtUp(signal);
    const servers = [...everything.servers].sort();
    const range = given('range') ?? 'all';
    if (!Object.hasOwn(RANGES_MS, range))
      throw new Stop(`The range must be one of ${Object.keys(RANGES_MS).join(', ')}.`);
    const server = servers.find((name) => matchesLink(name, given('server'))) ?? given('server');
    const scope: Scope = { rangeMs: RANGES_MS[range as Range], server };
    const subject = { server: given('of'), name: given('name') };

    const known = async (): Promise<pages.Known> => {
      const whole = range === 'all' && server === undefined;
      const totals = whole ? everything : await this.#totals(scope, () => new Totals(scope), signal);
      const answers = answersOf(totals.summary, everything.compared.changes.filter(totals.matches));
      return { everything, totals, answers, clock: clockIn(given('zone')) };
    };
    const search: Search = {
      words: given('q'),
      of: subject.server,
      caller: given('caller'),
      tool: given('tool'),
      fingerprint: given('fingerprint'),
      failedOnly: query.has('failed'),
      until: Number(given('until')) || Infinity,
    };
    const views: { [Name in keyof Views]: () => Promise<Views[Name]> } = {
      overview: async () => pages.overview(await known()),
      failures: async () => pages.failures(await known(), search.words),
      failure: async () => pages.failure(await known(), subject),
      tools: async () => pages.tools(await known(), search.words),
      tool: async () => pages.tool(await known(), subject),
      calls: async () => (await this.#calls([scope, search], () => new LatestCalls(scope, search), signal)).found,
    };
    if (!Object.hasOwn(views, view)) return undefined;
    const { skippedLines, newerFiles } = reader;
    return {
      status: { ...this.#setting, servers, skippedLines, newerFiles },
      data: await views[view as keyof Views](),
    };
  }
}
