import { allOf, andThen, digest, type Eventually, type Pool, type Store } from '@x/registry';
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
export interface Spend {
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
  /** This call took it there, which happens once a window. */
  readonly crossed: boolean;
}

const UNITS_PER_USD = 1e9;
const toUnits = (usd: number) => Math.round(usd * UNITS_PER_USD);

/** The budget rule, on a total that already holds this call's amount. Both are in billionths of a dollar. */
function budgetStep(total: number, amount: number, scope: Overrun['scope'], limitUsd: number): Overrun[] {
  const limit = toUnits(limitUsd);
  return total > limit ? [{ scope, limitUsd, spentUsd: total / UNITS_PER_USD, crossed: total - amount <= limit }] : [];
}

/** Adds a spend to its budgets and gives those that are past their limit, `session` before `tool`. */
export function trackBudget(store: Store, spend: Spend, budget: Budget): Eventually<Overrun[]> {
  const amount = toUnits(spend.usd);
  const add = (scope: Overrun['scope'], key: string, limitUsd: number) => {
    const pool: Pool = { name: `budget-${scope}`, maxKeys: 10_000, ttlMs: budget.windowMs ?? 86_400_000 };
    return andThen(store.add(pool, key, amount), (total) => budgetStep(total, amount, scope, limitUsd));
  };
  const { perSessionUsd, perToolUsd } = budget;
  const checks = [
    perSessionUsd === undefined || !spend.caller ? [] : add('session', spend.caller.key(), perSessionUsd),
    perToolUsd === undefined ? [] : add('tool', digest(spend.namespace, spend.tool), perToolUsd),
  ];
  return andThen(allOf(checks), ([session = [], tool = []]) => session.concat(tool));
}
