import { check } from '@x/registry';
import type { Found, Tracker } from '../tracker.js';

/** A result has more text than clients take. */
export interface OversizedFinding {
  readonly kind: 'oversized';
  readonly tool: string;
  /** Both are in characters. */
  readonly size: number;
  readonly limit: number;
}

/** About 25,000 tokens, which is where widely used clients refuse a result. */
const DEFAULT_LIMIT = 100_000;

/** Finds results with too much text. */
export const sizeTracker = {
  option: {
    name: 'maxResultSize',
    check: check.is('a positive number', (value) => Number(value) > 0 && typeof value === 'number'),
  } as const,
  configure: (limit: number | undefined) => limit ?? DEFAULT_LIMIT,
  onCall: ({ tool, textSize: size }, limit): Found<OversizedFinding> =>
    size > limit ? [{ kind: 'oversized', tool: tool.label, size, limit }] : undefined,
} satisfies Tracker<OversizedFinding, number | undefined, number>;
