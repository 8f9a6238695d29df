import fc from 'fast-check';
import { blankCredentials, namesCredential } from '../src/secrets/credentials.js';
import { findCredentials } from '../src/secrets/shapes.js';
import { secretTracker } from '../src/secrets/tracker.js';

const random = (length) => 'aB3dE6gH9'.repeat(20).slice(0, length);

// Put together here, so that no scanner takes this file for a leak.
const SAMPLES = {
  private_key: `-----BEGIN RSA ${'PRIVATE'} KEY-----\n${random(60)}\n-----END RSA PRIVATE KEY-----`,
  aws_access_key: `AKIA${random(16).toUpperCase()}`,
  github_token: `ghp_${random(36)}`,
  gitlab_token: `glpat-${random(20)}`,
  slack_token: `xoxb-12-${random(24)}`,
  stripe_key: `sk_live_${random(24)}`,
  anthropic_key: `sk-ant-api03-${random(90)}`,
  openai_key: `sk-proj-${random(48)}`,
  google_key: `AIza${random(35)}`,
  npm_token: `npm_${random(36)}`,
  hugging_face_token: `hf_${random(34)}`,
  sendgrid_key: `SG.${random(22)}.${random(43)}`,
  jwt: `eyJ${random(20)}.eyJ${random(40)}.${random(43)}`,
  authorization_header: `Bearer ${random(30)}`,
  url_password: `postgres://ann:${random(12)}@db/shop`,
};

const typesIn = (text) => {
  const types = new Set<any>();
  findCredentials(text, types);
  return [...types];
};

test('each type is found and blanked wherever a word may start, also in JSON', () => {
  const around = fc.constantFrom('', 'Use ', 'key=', '"', 'one\n', '(', '\x1b[1;32m');
  const check = ([type, sample], before, depth) => {
    let text = `${before}${sample} and more`;
    for (let n = 0; n < depth; n++) text = JSON.stringify({ text });
    expect(typesIn(text)).toEqual([type]);
    expect(blankCredentials(text)).toMatch(/^(?![^]*aB3d)[^]*\[redacted\][^]* and more/i);
  };
  fc.assert(fc.property(fc.constantFrom(...Object.entries(SAMPLES)), around, fc.nat(2), check), {
    seed: 4,
    numRuns: 600,
  });
});

test.each([
  ['{"password":"two words","user":"ann"}', '{"password":"[redacted]","user":"ann"}'],
  ['{\\"apiKey\\": \\"abc\\", \\"n\\": 1}', '{\\"apiKey\\": \\"[redacted]\\", \\"n\\": 1}'],
  ["{'refresh_token': 'abc'}", "{'refresh_token': '[redacted]'}"],
  ['DB_PASSWORD=swordfish\nPORT=1', 'DB_PASSWORD=[redacted]\nPORT=1'],
  ['password: swordfish', 'password: [redacted]'],
  ['X-Api-Key: 8f2c91', 'X-Api-Key: [redacted]'],
  ['AccountName=a;AccountKey=zebra/finch99==;Suffix=b', 'AccountName=a;AccountKey=[redacted];Suffix=b'],
  ['Authorization: Token zebrafinch was refused', 'Authorization: [redacted] was refused'],
  ['Authorization: SSWS 00zebra\nHost: a', 'Authorization: [redacted]\nHost: a'],
  ['Authorization: Digest username="ann", response="6629fa"', 'Authorization: [redacted]'],
  ['{"log":"Cookie: theme=dark; sid=zebra==","n":1}', '{"log":"Cookie: [redacted]","n":1}'],
  ['mysql --password zebra --host db', 'mysql --password [redacted] --host db'],
  ['["--api-key", "two words"]', '["--api-key", "[redacted]"]'],
  ['Sent Bearer abcdefghijklmnopqrstuvwx', 'Sent [redacted]'],
  ['SECRET_KEY_BASE=zebra', 'SECRET_KEY_BASE=[redacted]'],
  ['<password>two words</password>', '<password>[redacted]</password>'],
  ['<a:Token type="x"><![CDATA[zebra]]></a:Token>', '<a:Token type="x"><![CDATA[[redacted]]]></a:Token>'],
  ['https://a.example/?key=zebra&page=2&sig=finch', 'https://a.example/?key=[redacted]&page=2&sig=[redacted]'],
  ['[{"name":"Authorization","value":"two words"}]', '[{"name":"Authorization","value":"[redacted]"}]'],
  ['- name: DB_PASSWORD\n  value: zebra\n- name: PORT', '- name: DB_PASSWORD\n  value: [redacted]\n- name: PORT'],
  ['[["Host","a"],["X-Api-Key","zebra"]]', '[["Host","a"],["X-Api-Key","[redacted]"]]'],
  ['{"secrets":["zebra","finch"],"n":1}', '{"secrets":[redacted],"n":1}'],
  ['DB_PASS=zebra JWT=finch', 'DB_PASS=[redacted] JWT=[redacted]'],
  ['curl -u ann:zebra a.example', 'curl -u ann:[redacted] a.example'],
  ["CREATE USER ann PASSWORD 'two words';", "CREATE USER ann PASSWORD '[redacted]';"],
  ["CREATE USER ann IDENTIFIED BY 'zebra'", "CREATE USER ann IDENTIFIED BY '[redacted]'"],
  [`https://${random(40)}@git.example/a`, 'https://[redacted]@git.example/a'],
  ['db:\n  password: two words\n  port: 1', 'db:\n  password: [redacted]\n  port: 1'],
  ['"db:\\n  password: two words\\n  port: 1"', '"db:\\n  password: [redacted]\\n  port: 1"'],
  ['token: |\r\n  zebra\r\n  finch\r\nport: 1', 'token: [redacted]\r\nport: 1'],
])('%j is blanked by its key', (text, blanked) => expect(blankCredentials(text)).toBe(blanked));

test.each([
  'Invalid token: expired',
  'max_tokens=100',
  'tokens: 5000 is too many',
  'pass: 12, fail: 0',
  'ssh://git@a.example',
  'Authorization: failed for this user',
  '--token is required',
  'mysql --password --host db',
  'Duplicate key=7',
  'Expected <token> after the comma',
  'http://[::1]:80/@ann',
  'Bearer authentication is required',
  'task-a1b2c3d4e5f6a7b8c9d0e1f2a3b4c5d6e7f8',
  'http://localhost:8080/@ann',
  'postgres://user:${PASSWORD}@db',
  'commit 36956866c621a8509c8a9fde7329de2dff0e5f01',
])('%j is left alone', (text) => expect([blankCredentials(text), typesIn(text)]).toEqual([text, []]));

test.each(['ze/bra', 'ze@bra', 'z@e/b@ra', '$zebra', 'ze?b#ra'])(
  'the password %j in a URL is blanked whole',
  (password) =>
    expect(blankCredentials(`postgres://ann:${password}@db/shop?by=a@b`)).toBe(
      'postgres://ann:[redacted]@db/shop?by=a@b',
    ),
);

test('what is blanked on a guess is no finding', () =>
  expect(typesIn('s3://bucket:a/b@c ?key=zebra --password zebra <token>zebra</token> Cookie: a=b')).toEqual([]));

test.each([
  'Basic HTML5/CSS3/JavaScript',
  'Basic Python3-tutorial',
  'Bearer YOUR_API_KEY_HERE_123',
  'xoxb-your-token-here',
  'sk-ant-api03-your-key-goes-here',
  'postgres://user:password@localhost/db',
  `A key starts with -----BEGIN ${'PRIVATE'} KEY----- and has many lines.`,
])('%j only talks about a credential, and is no finding', (text) => expect(typesIn(text)).toEqual([]));

test.each([
  `Basic ${btoa('ann:zebrafinch')}`,
  `Basic ${btoa('zebrafinch12:')}`,
  `It sent Basic ${btoa('ann:zebrafinch1')}.`,
  `authorization: bearer ${random(30)}`,
])('%j is a finding', (text) => expect(typesIn(text)).toEqual(['authorization_header']));

test('a credential in the last of many rows is found', () => {
  const rows = Array.from({ length: 20_000 }, (_, id) => ({ id, a: 1, b: 2, note: 'none' }));
  rows.at(-1).note = SAMPLES.github_token;
  const call: any = { tool: { label: 't' }, result: { structuredContent: { rows } } };
  expect(secretTracker.onCall(call)).toEqual([{ kind: 'secret', tool: 't', type: 'github_token' }]);
});

test.each([
  ['apiKeys', ['zebra'], true],
  ['auth', 'ann:zebra', true],
  ['dbPass', 'zebra', true],
  ['tokens', ['zebra'], true],
  ['tokens', 12, false],
  ['pass', true, false],
  ['compass', 'north', false],
  ['author', 'ann', false],
])('the key %s with the value %j holds a credential: %s', (key, value, holds) =>
  expect(namesCredential(key, value)).toBe(holds),
);
