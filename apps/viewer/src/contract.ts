// The types of what the command sends. None of its code reaches the page.
import type { Views } from '../../cli/src/view/api.js';

export type { Range, Reply, Status, Views } from '../../cli/src/view/api.js';
export type { Call } from '../../cli/src/view/calls.js';
export type { ToolRow } from '../../cli/src/view/pages.js';
export type { Axis } from '../../cli/src/view/trend.js';

export type Item = Views['overview']['items'][number];
export type Deploy = Views['overview']['deploys'][number];
export type FailureRow = Views['failures']['rows'][number];
