import { adviceFor } from '../src/report/advice.js';

const advice = (message, more = {}) =>
  adviceFor({ message, channel: 'execution', category: 'internal', validationPaths: [], ...more } as any, false);

test.each([
  ['ENOENT: no such file or directory, open <*>', 'did not find'],
  ['[Errno 2] No such file or directory: <*>', 'did not find'],
  ['Order <*> not found', 'did not find'],
  ['relation "<*>" does not exist', 'did not find'],
  ['Request failed with status code 404', 'did not find'],
  ['spawn git ENOENT', 'lacks a program'],
  ["Cannot find module 'sharp'", 'lacks a program'],
  ['Method search not found', 'does not have'],
  ['EISDIR: illegal operation on a directory, read', 'wrong kind'],
  ['Branch <*> already exists', 'already exists'],
  ['syntax error at or near <*>', "can't parse"],
  ['cannot execute <*> in a read-only transaction', 'by design'],
  ['Insufficient credits to perform this request.', 'limiting it'],
  ['ENOSPC: no space left on device', 'run out of'],
  ["'NoneType' object has no attribute 'id'", 'a bug'],
  ['', 'No words'],
  ['The gears are stuck', 'what to send instead'],
])('%j: %s', (message, words) => expect(advice(message)).toContain(words));

test.each([
  ['Access denied - <*> outside allowed directories', { category: 'auth' }, 'by design'],
  ['<*> is not iterable', { validationPaths: ['ids'] }, 'breaks on bad arguments. Check ids'],
  ['API key not found', { category: 'auth' }, 'credentials'],
  ['dial tcp: lookup <*>: no such host', { category: 'network' }, 'address is right'],
  ['Error: <*> not found', { channel: 'unflagged' }, 'set isError'],
  ['Order <*> not found', { signature: 'Error@load:3' }, 'did not find'],
  ['<*> is not a function', { signature: 'TypeError@load:3' }, 'Start at load:3'],
])('%j with %j: %s', (message, more, words) => expect(advice(message, more)).toContain(words));
