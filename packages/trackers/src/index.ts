export { Caller } from './caller.js';
export { trackBudget, type Budget, type Overrun } from './cost/budget.js';
export { priceUsage, type ModelPricing, type Price } from './cost/price.js';
export { parseUsage, readUsage, type Usage } from './cost/usage.js';
export type { Drift } from './drift/diff.js';
export { MAX_NAME_LENGTH } from './drift/listing.js';
export { trackDrift } from './drift/track.js';
export { isObject, type JsonObject } from './json.js';
export {
  EMPTY_TALLY,
  judgeObservation,
  observationStep,
  type IntegrityReason,
  type ObservationState,
  type Tally,
} from './observation.js';
export { digestArguments } from './thrash/arguments.js';
export { ThrashLedger, type ThrashSummary } from './thrash/ledger.js';
export { THRASH_DEFAULTS, type FailedCall, type Loop, type ThrashOptions } from './thrash/rule.js';
export { trackThrash } from './thrash/track.js';
