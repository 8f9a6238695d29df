export { trackDrift } from './track.js';
export type { DriftFinding, DriftOptions } from './tracker.js';
