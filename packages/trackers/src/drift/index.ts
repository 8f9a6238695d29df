export type { Change, DriftType } from './compare/change.js';
export type { Drift } from './diff.js';
export { joinPages } from './join-pages.js';
export { compareDefinitions, definitionHash } from './listing.js';
export { trackDrift } from './track.js';
export { viewOf, type DriftFinding, type DriftOptions } from './tracker.js';
