import type { Drift } from '../drift/diff.js';
import { compareDefinitions, definitionHash, type NamedDefinition } from '../drift/listing.js';
import { sameJson } from '../json.js';
import { eraNeutral } from './eras.js';
import type { Lock } from './lock.js';

/** How a tool that was listed in `era` differs from its pin, if it does. */
export function compareWithPin(lock: Lock, tool: NamedDefinition, era: Lock['era']): Drift | undefined {
  const pinned = lock.tools.get(tool.name);
  const drift = compareDefinitions(pinned, tool);
  if (!drift || !pinned || era === lock.era) return drift;
  const beyondSpelling = compareDefinitions(eraNeutral(pinned), eraNeutral(tool));
  return beyondSpelling && { ...beyondSpelling, previousHash: drift.previousHash, currentHash: drift.currentHash };
}

/** The removal of each pinned tool that `isThere` denies. */
export const removals = (lock: Lock, isThere: (name: string) => boolean): Drift[] =>
  [...lock.tools.values()].flatMap((tool) => (isThere(tool.name) ? [] : (compareDefinitions(tool, undefined) ?? [])));

/** Tells one definition from another, whichever era it was listed in. */
export const identityOf = (tool: NamedDefinition): string | undefined => definitionHash(eraNeutral(tool));

/** What changed between a lock and a server's present tools: the breaking changes first, and otherwise by name. */
export const compareLocks = (pinned: Lock, present: Lock): Drift[] =>
  [
    ...[...present.tools.values()].flatMap((tool) => compareWithPin(pinned, tool, present.era) ?? []),
    ...removals(pinned, (name) => present.tools.has(name)),
  ].sort((a, b) => Number(b.breaking) - Number(a.breaking) || (a.tool < b.tool ? -1 : 1));

/** The tools with no drift whose text differs all the same, as by a new `default`. Each era has spellings of its own. */
export const rewritten = (pinned: Lock, present: Lock): string[] =>
  [...present.tools.values()]
    .filter((tool) => pinned.era === present.era && !sameJson(pinned.tools.get(tool.name), tool))
    .filter((tool) => !compareWithPin(pinned, tool, present.era))
    .map(({ name }) => name);
