import { allOf, andThen, digest } from '@x/registry';
import { digestJson } from '../json-digest.js';
import type { Found, Tracker } from '../tracker.js';
import { reportOnce } from './once.js';
import { invalidDefinitions, type DefinitionProblem } from './problems.js';

/** A listing has a definition that clients reject. */
export interface InvalidDefinitionFinding {
  readonly kind: 'invalidDefinition';
  readonly tool: string;
  readonly problem: DefinitionProblem;
}

const MAX_PER_LISTING = 50;

/** Finds definitions that clients reject, and reports each once. */
export const definitionTracker = {
  configure: () => true,
  onListing(listing, _settings, { store }): Found<InvalidDefinitionFinding> {
    const invalid = invalidDefinitions(listing.tools, listing.viewer.era).slice(0, MAX_PER_LISTING);
    const reports = invalid.map(({ name, definition, problem }) => {
      // The description is left out, since one that holds a date would make a new definition each time.
      const key = digest(
        listing.namespace,
        name,
        problem,
        digestJson([definition.inputSchema, definition.outputSchema]),
      );
      return reportOnce(store, key, { kind: 'invalidDefinition', tool: listing.labelOf(name), problem } as const);
    });
    return andThen(allOf(reports), (lists) => lists.flat());
  },
} satisfies Tracker<InvalidDefinitionFinding>;
