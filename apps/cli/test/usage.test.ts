import { join } from 'node:path';
import { emptyFolder, read } from '../../../test/kit/folders.js';
import { COMMANDS } from '../src/commands/list.js';
import { runToEnd } from './kit/command.js';

const folder = emptyFolder({ 'not-a-program': '' });

test.each([
  [[], 2, 'A command is missing'],
  [['rnu\n'], 2, '"rnu\\n" is not a command'],
  [['run'], 2, "The server's command is missing"],
  [['run', '--confg', 'x', '--', 'cat'], 2, '"--confg" is not an option of run'],
  [['run', '--config', '--', 'cat'], 2, '--config needs a value'],
  [['run', '--config=a', '--config=b', 'cat'], 2, '--config is given twice'],
  [['proxy'], 2, '--target is missing'],
  [['proxy', 'http://127.0.0.1/mcp'], 2, 'was not expected'],
  [['proxy', '--target', 'ftp://127.0.0.1'], 2, 'must be an http or https URL'],
  [['proxy', '--target', '3000'], 2, 'must be an http or https URL'],
  [['proxy', '--target', 'http:/127.0.0.1'], 2, 'must be an http or https URL'],
  [['proxy', '--target', 'http://ann:secret@127.0.0.1'], 2, 'no user name or password'],
  [['proxy', '--target', '127.0.0.1:3000', '--port', '3000'], 2, "the target's own port"],
  [['proxy', '--target', '127.0.0.1:3000', '--port', '70000'], 2, 'from 0 to 65535'],
  [['proxy', '--target', '127.0.0.1:3000', '--allow-origin', '*'], 2, 'must be like https://'],
  [['run', '--', 'no-such-server'], 127, '"no-such-server" was not found'],
  [['run', '--', 'node server.js'], 127, 'words of their own'],
  [['run', '--', join(folder.path, 'not-a-program')], 126, 'cannot be started (EACCES)'],
])('%j is one line and exit code %i', (args, status, text) => {
  const result = runToEnd(args);
  expect(result).toMatchObject({ status, stdout: '', stderr: expect.stringMatching(/^mcp-instrument: .*\n$/) });
  expect(result.stderr).toContain(text);
});

test.each([...COMMANDS.keys()])('%s is in the overview, and has help with examples', (name) => {
  expect(runToEnd(['--help']).stdout).toContain(`\n  ${name} `);
  expect(runToEnd([name, '--help'])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(
      new RegExp(`^Usage: mcp-instrument ${name} .*Examples:.*mcp-instrument ${name}`, 's'),
    ),
  });
});

test('--version gives that of the packages', () => {
  expect(runToEnd(['--version']).stdout).toBe(`${JSON.parse(read('package.json')).version}\n`);
});
