import { allOf, andThen, digest, type Estimate, type Eventually, type Pool, type Store } from '@x/registry';
import type { Caller } from '../caller.js';

/** Spending limits. They are observed, never enforced. */
export interface Budget {
  /** For each caller, over all tools. */
  readonly perSessionUsd?: number;
  /** For each tool, over all callers. */
  readonly perToolUsd?: number;
  /** How long a budget runs, from its first spend. Default 24 hours. */
  readonly windowMs?: number;
}

/** One call's cost, which may be zero. */
export interface Charge {
  readonly namespace: unknown;
  readonly caller: Caller | undefined;
  readonly tool: string;
  readonly usd: number;
}

/** A budget that is past its limit. */
export interface Overrun {
  readonly scope: 'session' | 'tool';
  readonly limitUsd: number;
  readonly spentUsd: number;
  /** This spend took it past the limit, which happens once a window. */
  readonly crossed: boolean;
}

const UNITS_PER_USD = 1e9;
const toUnits = (usd: number) => Math.round(usd * UNITS_PER_USD);

/** One budget's scope and limit. */
type Limit = Pick<Overrun, 'scope' | 'limitUsd'>;

/** The budget rule, on the total before and after a spend. Both are in billionths of a dollar. */
function budgetStep(before: number, after: number, limit: Limit): Overrun[] {
  const units = toUnits(limit.limitUsd);
  return after > units ? [{ ...limit, spentUsd: after / UNITS_PER_USD, crossed: before <= units }] : [];
}

/** An estimate can show that a budget is past its limit. Only the store can tell which process's spend crossed it. */
function judgeEstimate({ atLeast, stored }: Estimate, limit: Limit, onLate?: (overrun: Overrun) => void): Overrun[] {
  void stored.then((rise) => {
    const [overrun] = rise ? budgetStep(rise.before, rise.after, limit) : [];
    if (overrun?.crossed) onLate?.(overrun);
  });
  return budgetStep(atLeast, atLeast, limit);
}

/**
 * Adds a spend to its budgets and gives those that are past their limit, `session` before `tool`.
 * If the store is away, a limit that turns out to have been crossed goes to `onLate` once the store is back.
 */
export function trackBudget(
  store: Store,
  spend: Charge,
  budget: Budget,
  onLate?: (overrun: Overrun) => void,
): Eventually<Overrun[]> {
  const { caller } = spend;
  const amount = toUnits(spend.usd);
  const add = (limit: Limit, key: string, owner?: string) => {
    const pool: Pool = { name: `budget-${limit.scope}`, maxKeys: 10_000, ttlMs: budget.windowMs ?? 86_400_000 };
    return andThen(store.add(pool, key, amount, owner), (total) =>
      typeof total === 'number' ? budgetStep(total - amount, total, limit) : judgeEstimate(total, limit, onLate),
    );
  };
  const { perSessionUsd, perToolUsd } = budget;
  const checks = [
    perSessionUsd === undefined || !caller
      ? []
      : add({ scope: 'session', limitUsd: perSessionUsd }, caller.key(), caller.owner),
    perToolUsd === undefined ? [] : add({ scope: 'tool', limitUsd: perToolUsd }, digest(spend.namespace, spend.tool)),
  ];
  return andThen(allOf(checks), ([session = [], tool = []]) => session.concat(tool));
}
