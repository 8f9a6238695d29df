import { FINDINGS, type FindingNames } from '@x/otel-attributes';
import type { Finding, FindingBase } from '@x/trackers';

// This fails to compile where a tracker's finding has no row, or lacks what its row's sentence needs.
const ROWS: { readonly [One in Finding as One['kind']]: FindingNames<One> } = FINDINGS;

/** The row of names for a finding. */
export const namesOf = (finding: Finding): FindingNames<Finding> => ROWS[finding.kind] as FindingNames<Finding>;

/** Whether a finding is reported, as opposed to one that was reported before and only marks a span. */
export const isNews = ({ ongoing }: FindingBase): boolean => !ongoing;
