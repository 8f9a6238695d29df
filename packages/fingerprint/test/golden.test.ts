// Users store these values and alert on them. A change that moves one needs a new version prefix, not a new value here.
import * as api from '../src/index.js';
import { errorWith, toolError } from './values.js';

test('the package exports these values only', () => {
  expect(Object.keys(api).sort()).toEqual(['DEFAULT_CLASSIFIERS', 'computeFingerprint']);
});

test.each<[string, unknown, string, string, string]>([
  [
    'a string',
    'User 42 not found',
    'String|internal|thrown|search|User <*> not found|',
    'fee06d101d1c24ff',
    'cb21878e479a6a13',
  ],
  [
    'a tool result',
    toolError('upstream answered 503'),
    'MCPToolError|dependency|tool_error|search|upstream answered 503|',
    'a129d396d2504f12',
    '9e788ab9596d6e93',
  ],
  [
    'a JSON-RPC error',
    { code: -32601, message: 'Method not found' },
    'ProtocolError|internal|thrown|search|Method not found (code -32601)|',
    '71404b70823be83b',
    '449522743de9f342',
  ],
  [
    'an error with frames',
    errorWith(
      "Cannot read properties of null (reading 'id')",
      ['owner (/srv/repos.js:3:9)', 'async /srv/main.js:1:1'],
      {},
      TypeError,
    ),
    "TypeError|internal|thrown|search|Cannot read properties of null (reading 'id')|owner@repos.js,<anonymous>@main.js",
    'd50693822dd5b934',
    '85338a8292fef406',
  ],
  [
    'an error with a cause',
    errorWith('fetch failed', [], { cause: errorWith('read ECONNRESET', [], { code: 'ECONNRESET' }) }),
    'Error|network|thrown|search|fetch failed <- read ECONNRESET|',
    '6d179ad71a1086c6',
    '610043f88c4a8fa0',
  ],
  [
    'a JSON body',
    toolError('{"error":{"code":401,"message":"Key sk-1a2b is invalid"},"id":"r1"}'),
    'MCPToolError|auth|tool_error|search|code 401 Key <*> is invalid|',
    'fcf249e0bfb90a16',
    '2e951e5f1fc744f1',
  ],
  [
    'another script',
    '用户42不存在',
    'String|internal|thrown|search|用户<*>不存在|',
    'a06fef6546138555',
    '7b8952985a491fb0',
  ],
])('%s keeps its fingerprint', (_, value, inputs, fingerprint, causeFingerprint) => {
  const result = api.computeFingerprint(value, { toolName: 'search' });
  expect(Object.values(result.inputs).join('|')).toBe(inputs);
  expect(result).toMatchObject({ fingerprint, causeFingerprint });
});
