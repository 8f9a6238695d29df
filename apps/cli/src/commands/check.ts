import { compareLocks, counted, escaped, joined, rewritten } from '@x/mcp-instrument/internal';
import { defineCommand, NAME, quoted, Stop } from '../command.js';
import { DEFAULT_LOCK, PIN_FLAGS, PIN_USAGE, subjectOf } from '../pins/flags.js';
import { requireLock, shown } from '../pins/lock-file.js';
import { lookAt } from '../pins/look.js';
import { changeLines, invalidLines, print } from '../pins/wording.js';
import { listed } from '../report/advice.js';

function allowsNonBreaking(allow: string | undefined): boolean {
  if (allow === undefined || /^non[-_ ]?breaking$/i.test(allow)) return allow !== undefined;
  throw new Stop(`--allow takes only non-breaking, not ${quoted(allow)}.`);
}

export default defineCommand(
  {
    usage: PIN_USAGE,
    flags: { ...PIN_FLAGS, allow: { value: 'non-breaking', help: 'Exits with 0 if no change can be breaking.' } },
    words: 'command',
    examples: [
      `${NAME} check -- node server.js`,
      `${NAME} check --allow non-breaking --target http://localhost:3000/mcp`,
    ],
  },
  async (flags, words) => {
    const lenient = allowsNonBreaking(flags.allow);
    const subject = await subjectOf('check', flags, words);
    const path = flags.lock ?? DEFAULT_LOCK;
    const pinned = requireLock(path);
    const { lock, invalid } = await lookAt(subject);
    const drifts = compareLocks(pinned, lock);
    const breaking = drifts.filter((drift) => drift.breaking).length;
    const unjudged = drifts.filter((drift) => !drift.breaking && drift.changes.some((it) => it.unjudged)).length;
    const refused = lenient ? breaking + unjudged : drifts.length;
    const howMany = joined(
      ' and ',
      (breaking > 0 || unjudged === 0) && `${breaking || 'none'} in a breaking way`,
      unjudged > 0 && `${unjudged} in a way that could not be judged`,
    );

    const verdict = [
      drifts.length > 0
        ? `${counted(drifts.length, 'tool')} changed from ${shown(path)}, ${howMany}.`
        : `Nothing changed from ${shown(path)}, which has ${counted(pinned.tools.size, 'tool')}.`,
    ];
    const unseen = rewritten(pinned, lock).map((name) => escaped(name, 100));
    if (unseen.length > 0)
      verdict.push(`The text of ${listed(unseen)} differs in a way that is no drift. To see how, run ${NAME} pin.`);
    if (refused > 0) verdict.push(`To accept this, run ${NAME} pin on the same server, and review the file's diff.`);
    if (invalid.length > 0) verdict.push(`The server has ${counted(invalid.length, 'invalid definition')} to fix.`);
    print([...changeLines(drifts, pinned, lock), ...invalidLines(invalid)], verdict);
    return refused + invalid.length > 0 ? 1 : 0;
  },
);
