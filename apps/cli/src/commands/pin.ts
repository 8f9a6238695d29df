import { compareLocks, counted, formatLock } from '@x/mcp-instrument/internal';
import { defineCommand, NAME } from '../command.js';
import { DEFAULT_LOCK, PIN_FLAGS, PIN_USAGE, subjectOf } from '../pins/flags.js';
import { lockToReplace, shown, writeLock } from '../pins/lock-file.js';
import { lookAt } from '../pins/look.js';
import { changeLines, invalidLines, print } from '../pins/wording.js';

export default defineCommand(
  {
    usage: PIN_USAGE,
    flags: PIN_FLAGS,
    words: 'command',
    examples: [
      `${NAME} pin -- node server.js`,
      `${NAME} pin --lock git.lock.json -- uvx mcp-server-git`,
      `${NAME} pin --target https://mcp.example.com/mcp --header "Authorization: Bearer $TOKEN"`,
    ],
  },
  async (flags, words) => {
    const subject = await subjectOf('pin', flags, words);
    const path = flags.lock ?? DEFAULT_LOCK;
    const old = lockToReplace(path);
    const { lock, text, invalid } = await lookAt(subject);
    // A file that was only reformatted keeps its format.
    const isUpToDate = old !== undefined && formatLock(old) === text;
    if (!isUpToDate) writeLock(path, text);

    const tools = counted(lock.tools.size, 'tool');
    print(
      [...(old ? changeLines(compareLocks(old, lock), old, lock) : []), ...invalidLines(invalid)],
      [
        isUpToDate ? `${shown(path)} is up to date, with ${tools}.` : `Pinned ${tools} in ${shown(path)}.`,
        ...(invalid.length > 0 ? [`${NAME} check fails while a definition is invalid.`] : []),
      ],
    );
    return 0;
  },
);
