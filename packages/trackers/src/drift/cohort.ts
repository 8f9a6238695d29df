// Tells a deploy from tools that differ by user, where each user lists only once.
// A deploy starts new processes. So a tool that all users saw alike, and that several users now see otherwise, but only
// in newer processes, was deployed. Any other disagreement shows that the tool differs by user.
import type { Baseline, Difference } from './baseline.js';

/** How many users must agree before, and after. Roles add and hide tools more often than they change one. */
const QUORUM = { changed: 2, cameOrWent: 3 };
const MAX_USERS = 3;

const DAY_MS = 86_400_000;
/** A tool is taken to differ by user for this long after it was last seen to. */
const VARIES_FOR_MS = 30 * DAY_MS;
const ABSENT = '';

/** What may be a deploy. */
interface Trial {
  /** The start of the oldest and of the newest process that has shown it. */
  readonly first: number;
  readonly last: number;
  readonly users: readonly string[];
  /** The new hash of each tool on which those users agree. */
  readonly tools: Baseline['tools'];
}

/** What is known of the users whose views differ only in the user. */
export interface Cohort {
  /** Each tool's hash as last seen, and when it was last seen to differ by user. */
  readonly tools: readonly (readonly [name: string, hash: string, variedAt?: number])[];
  readonly users: readonly string[];
  /** The start of the newest process that has shown `tools`. */
  readonly newest: number;
  /** Processes that started before this are from before the last deploy. */
  readonly deployed: number;
  /** Names were left out for lack of room, so an unknown one need not be new. */
  readonly overflowed: boolean;
  readonly trial?: Trial | undefined;
}

/** One user's whole listing. */
export interface Sighting {
  readonly tools: Baseline['tools'];
  readonly user: string;
  /** When the process that served it started. */
  readonly started: number;
  readonly now: number;
}

const including = (users: readonly string[], user: string) =>
  users.includes(user) || users.length >= MAX_USERS ? users : [...users, user];

/** Takes in a sighting, and gives the differences that it shows to be a deploy. */
export function cohortStep(cohort: Cohort | undefined, seen: Sighting, maxNames: number): [Cohort, Difference[]] {
  const { user, started, now } = seen;
  if (!cohort) return [{ tools: seen.tools, users: [user], newest: started, deployed: 0, overflowed: false }, []];
  const known = new Map(cohort.tools.map(([name, hash, variedAt]) => [name, { hash, variedAt }]));
  const listed = new Map(seen.tools);
  const hashOf = (name: string) => listed.get(name) ?? ABSENT;
  const differs = (name: string) => hashOf(name) !== (known.get(name)?.hash ?? ABSENT);
  const isSteady = (name: string) => {
    const tool = known.get(name);
    return tool ? now - (tool.variedAt ?? -Infinity) >= VARIES_FOR_MS : !cohort.overflowed;
  };

  const { trial } = cohort;
  const onTrial = new Map(trial?.tools);
  const differing = [...new Set([...known.keys(), ...listed.keys()])].filter(differs);
  // While a deploy rolls out, older processes still show the tools as they were.
  const lagsBehind = trial && started < trial.first && ![...onTrial.keys()].some(differs);
  if (started < cohort.deployed || lagsBehind) return [cohort, []];

  const isNewer = started > cohort.newest;
  const suspects = differing.filter(
    (name) => isNewer && isSteady(name) && (!trial || onTrial.get(name) === hashOf(name)),
  );
  const suspected = new Set(suspects);
  for (const name of [...differing, ...onTrial.keys()]) {
    if (!suspected.has(name)) known.set(name, { hash: hashOf(name), variedAt: now });
  }

  const users = including(trial?.users ?? [], user);
  const first = Math.min(trial?.first ?? started, started);
  const last = Math.max(trial?.last ?? started, started);
  const found: Difference[] = [];
  const pending: [string, string][] = [];
  for (const name of suspects) {
    const [before, after] = [known.get(name)?.hash ?? ABSENT, hashOf(name)];
    const quorum = before && after ? QUORUM.changed : QUORUM.cameOrWent;
    if (users.length < quorum) {
      pending.push([name, after]);
    } else {
      // Too few users before: they may have been the odd ones.
      const isDeploy = cohort.users.length >= quorum;
      known.set(name, { hash: after, variedAt: isDeploy ? undefined : now });
      if (isDeploy) found.push({ name, before: before || undefined, after: after || undefined });
    }
  }

  const tools = [...known]
    .filter(([name, { hash }]) => hash !== ABSENT || !isSteady(name))
    .map(([name, { hash, variedAt }]) =>
      variedAt === undefined ? ([name, hash] as const) : ([name, hash, variedAt] as const),
    );
  const next: Cohort = {
    tools: tools.slice(0, maxNames),
    users: pending.length > 0 ? cohort.users : users.reduce(including, cohort.users),
    newest: pending.length > 0 ? cohort.newest : Math.max(cohort.newest, last),
    deployed: found.length > 0 ? first : cohort.deployed,
    overflowed: cohort.overflowed || tools.length > maxNames,
    trial: pending.length > 0 ? { first, last, users, tools: pending } : undefined,
  };
  return [JSON.stringify(next) === JSON.stringify(cohort) ? cohort : next, found];
}
