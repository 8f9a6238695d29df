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
  ['', 'Say in the reply what went wrong'],
  ['Error executing tool user: <*>', 'Say in the reply what went wrong'],
  ['Error executing tool count: <*> validation error for countOutput result [input_type=NoneType]', 'output schema'],
  ['Output validation error: outputSchema defined but no structured output returned', 'output schema'],
  ['Error executing tool get: <*> validation errors for Item qty Field required', 'returns or reads'],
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
  ['<*> validation error for getArguments id [input_type=NoneType]', { validationPaths: ['id'] }, 'what id must be'],
  ['<*> validation error for getOutput result', { validationPaths: ['result'] }, 'output schema'],
  ['Error executing tool user: <*>', { text: "Error executing tool user: 'owner'" }, 'KeyError'],
  ['HTTP 404: Not Found', { origin: 'transport', tool: 'initialize' }, /^Check the path.*\/mcp\.$/],
  ['HTTP 405: Method Not Allowed', { origin: 'transport', tool: 'tools/list' }, /^Check the path.*\/mcp\.$/],
  ['HTTP 404: Not Found', { origin: 'transport', tool: 'tools/list' }, /\/mcp.*restarted/],
  ['HTTP 404: Session not found', { origin: 'transport', tool: 'pay' }, /^The server refused.*restarted/],
  ['Cannot connect to the target: ECONNREFUSED', { origin: 'transport' }, 'that it is running'],
  ['Error executing tool sync:', { opaque: true }, /return the cause\.$/],
])('%j with %j: %s', (message, more, words) => expect(advice(message, more)).toMatch(words));
