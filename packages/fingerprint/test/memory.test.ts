import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

const PROGRAM = `
  import { computeFingerprint } from '@x/fingerprint';
  const kept = [];
  const heap = () => (gc(), process.memoryUsage().heapUsed);
  // Each text is a slice of its own megabyte.
  const cut = (text) => Buffer.from(text.padEnd(1e6)).toString().slice(0, text.length);
  function fail(word) {
    const cause = Object.assign(new Error(cut('The inner part of ' + word)), { name: cut('LongInner' + word + 'Error'), code: cut('LONG_CODE_OF_' + word) });
    const error = new Error(cut('Bad column "long_column_' + word + '"'), { cause });
    error.stack = cut('Error: ' + error.message + '\\n    at longFunction' + word + ' (/srv/long-file-name.js:1:1)');
    const classifiers = [{ name: cut('long category ' + word), match: () => true }];
    const context = { toolName: cut('long_tool_name_' + word), arguments: [cut('the long value ' + word)] };
    kept.push(computeFingerprint(error, context, { classifiers }), computeFingerprint(cut('{"long_key_of_' + word + '":"Not so good"}')));
  }
  fail('first');
  const before = heap();
  for (const first of 'abcde') for (const second of 'aeiou') fail(first + second);
  console.log(Math.round((heap() - before) / 1e6));
`;

test('neither a result nor a cache keeps the huge text that a short one was cut from', () => {
  const options = { cwd: join(__dirname, '..'), input: PROGRAM, encoding: 'utf8' } as const;
  const megabytes = Number(execFileSync(process.execPath, ['--expose-gc', '--input-type=module'], options));
  // Any one kind of text that was kept would add 25.
  expect(megabytes).toBeLessThan(10);
});
