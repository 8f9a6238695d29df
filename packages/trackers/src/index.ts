export { Caller } from './caller.js';
export { trackBudget, type Budget } from './cost/budget.js';
export { addCosts, costOf, costOfReport, type Cost, type CostOptions, type CostSettings } from './cost/cost.js';
export { priceUsage, type ModelPricing, type Price } from './cost/price.js';
export { costTracker, type BudgetFinding } from './cost/tracker.js';
export { readUsage, type Usage } from './cost/usage.js';
export {
  compareDefinitions,
  type Drift,
  definitionHash,
  joinPages,
  trackDrift,
  viewOf,
  type DriftFinding,
  type DriftOptions,
} from './drift/index.js';
export { isNamed } from './drift/listing.js';
export { resolveRef } from './drift/schema/refs.js';
export { listOf } from './drift/schema/keywords.js';
export { asSent, sameJson } from './json.js';
export { digestJson } from './json-digest.js';
export { quickDigest } from './quick-digest.js';
export { TRACKERS, type Finding, type Switchable, type TrackerOptions } from './list.js';
export type {
  AuthInfo,
  CallerRequest,
  CallObservation,
  FailureIdentity,
  FindingBase,
  ListingObservation,
  NamedTool,
  Namer,
  Outlet,
  SpendObservation,
} from './observation.js';
export { observationStateOf, type IntegrityReason, type ObservationState } from './outcomes/tracker.js';
export { compareLocks, rewritten } from './pins/compare.js';
export { formatLock, LockError, readLock, type Lock } from './pins/lock.js';
export { ThrashLedger, type ThrashSummary } from './thrash/ledger.js';
export { THRASH_DEFAULTS, type ThrashOptions } from './thrash/rule.js';
export { trackThrash } from './thrash/track.js';
export { thrashSummaryOf, thrashTracker, type LoopFinding } from './thrash/tracker.js';
export { NO_FINDINGS, type Found, type Tracker, type TrackerState } from './tracker.js';
export { BLANKED, blankCredentials, namesCredential } from './secrets/credentials.js';
export { invalidDefinitions, type InvalidDefinition } from './definitions/problems.js';
