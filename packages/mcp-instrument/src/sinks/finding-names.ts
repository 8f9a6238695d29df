import { FINDINGS, type FindingNames } from '@x/otel-attributes';
import type { Finding, FindingBase } from '@x/trackers';
import type { Notice } from '../record.js';

/** What a tracker or a source finds. */
export type AnyFinding = Finding | Notice;

// This fails to compile where a tracker's finding has no row, or lacks what its row's sentence needs.
const ROWS: { readonly [One in AnyFinding as One['kind']]: FindingNames<One> } = FINDINGS;

/** The row of names for a finding. */
export const namesOf = (finding: AnyFinding): FindingNames<AnyFinding> =>
  ROWS[finding.kind] as FindingNames<AnyFinding>;

/** Whether a finding is reported, as opposed to one that was reported before and only marks a span. */
export const isNews = ({ ongoing }: FindingBase | Notice): boolean => !ongoing;
