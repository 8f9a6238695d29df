import { andThen, check } from '@x/registry';
import type { SpendObservation } from '../observation.js';
import type { Found, Tracker, TrackerState } from '../tracker.js';
import { trackBudget, type Overrun } from './budget.js';
import type { CostOptions, CostSettings } from './cost.js';

/** A budget is past its limit. */
export interface BudgetFinding {
  readonly kind: 'budget';
  readonly tool: string;
  /** An earlier call in this window took it past the limit. */
  readonly ongoing: boolean;
  readonly scope: 'session' | 'tool';
  readonly limitUsd: number;
  readonly spentUsd: number;
}

const { amount } = check;
const RATES = { inputPer1M: amount, outputPer1M: amount, cacheReadPer1M: amount, cacheWritePer1M: amount };

function chargeBudgets(
  { namespace, caller, tool, cost, outlet }: SpendObservation,
  { budget }: CostSettings,
  state: TrackerState,
): Found<BudgetFinding> {
  if (!budget) return undefined;
  const spend = { namespace, caller, tool: tool.name, usd: cost?.price.usd ?? 0 };
  const findingOf = ({ crossed, scope, limitUsd, spentUsd }: Overrun): BudgetFinding => {
    return { kind: 'budget', tool: tool.label, ongoing: !crossed, scope, limitUsd, spentUsd };
  };
  const overruns = trackBudget(state.store, spend, budget, (late) => outlet.report(findingOf(late)));
  return andThen(overruns, (found) => found.map(findingOf));
}

/** Adds what each call cost to its budgets, and finds those that are past their limit. */
export const costTracker = {
  option: {
    name: 'costTracking',
    checks: {
      pricing: check.mapOf(check.members(RATES, 'inputPer1M', 'outputPer1M')),
      extractor: check.callback,
      usageInContent: check.listOf(check.text),
      budget: check.members({ perSessionUsd: amount, perToolUsd: amount, windowMs: check.duration }),
    },
  } as const,

  configure: ({ pricing, extractor, usageInContent, budget }: CostOptions): CostSettings => ({
    extractor,
    usageInContent,
    budget,
    ownPrices: pricing && new Map(Object.entries(pricing).map(([model, own]) => [model.trim().toLowerCase(), own])),
  }),

  onCall: chargeBudgets,
  onLateSpend: chargeBudgets,
} satisfies Tracker<BudgetFinding, CostOptions, CostSettings>;
