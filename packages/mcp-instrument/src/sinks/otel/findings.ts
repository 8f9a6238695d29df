import type { Attributes } from '@opentelemetry/api';
import { ATTRIBUTE_KEYS as A, failureAttributes, type FindingNames } from '@x/otel-attributes';
import { isNews, namesOf, type AnyFinding } from '../finding-names.js';
import { addMembers } from './attributes.js';

/** A finding with its row of names, and the attributes of its event. */
export interface DescribedFinding {
  readonly names: FindingNames<AnyFinding>;
  readonly attributes: Attributes;
  /** It gets an event and a count, besides its marks on the span. */
  readonly isNews: boolean;
}

export function describeFinding(finding: AnyFinding): DescribedFinding {
  const names = namesOf(finding);
  const attributes: Attributes = 'failure' in finding && finding.failure ? failureAttributes(finding.failure) : {};
  if (finding.tool !== undefined) attributes[A.TOOL_NAME] = finding.tool;
  addMembers(attributes, finding, names.attributes);
  return { names, attributes, isNews: isNews(finding) };
}

/** The labels of a finding's count. */
export function labelsOf({ names, attributes }: DescribedFinding): Attributes {
  const labels: Attributes = {};
  for (const key of names.counter.labels) if (attributes[key] !== undefined) labels[key] = attributes[key];
  return labels;
}

/** Sums up a request's findings as attributes of its span. */
export function marksOf(findings: readonly DescribedFinding[]): Attributes {
  const marks: Attributes = {};
  for (const { names, attributes } of findings) {
    if (names.flag) marks[names.flag] = true;
    for (const key of names.marks) {
      const [before, value] = [marks[key], attributes[key]];
      marks[key] = before && before !== value ? (names.whenMixed?.[key] ?? before) : value;
    }
  }
  return marks;
}
