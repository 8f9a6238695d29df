import { normalized } from './values.js';

describe('what varies is masked', () => {
  test.each([
    ['User 4 not found', 'User <*> not found'],
    ['User 404 not found', 'User <*> not found'],
    ['Error: User not found: 404', 'Error: User not found: <*>'],
    ['Widget 404 not found', 'Widget <*> not found'],
    ['User alice not found', 'User <*> not found'],
    ['Customer Carmen Diaz has no plan', 'Customer <*> has no plan'],
    ['Entity with name Bob not found', 'Entity with name <*> not found'],
    ['queue billing-events is full', 'queue <*> is full'],
    ['Accepted key for root from 10.0.0.1', 'Accepted key for <*> from <*>'],
    ['Sync of 37bf04cf-3ba0-4d8d-9594-e4e0a3295c82 stopped', 'Sync of <*> stopped'],
    ['Sync of req_batxomRArRLQ stopped', 'Sync of <*> stopped'],
    ['Sync of xkqzvbwt stopped', 'Sync of <*> stopped'],
    ['Sync of SKU-BANANA stopped', 'Sync of <*> stopped'],
    ['Gave up after 1.5 seconds', 'Gave up after <*>'],
    ['Gave up after 1 retry', 'Gave up after <*> retries'],
    ['Sent 1190 bytes (1.16 KB) in <1 sec', 'Sent <*> in <*>'],
    ['Import failed: 500 rows skipped', 'Import failed: <*> rows skipped'],
    ['No slot on Wed, 03 Jun 2026 03:08:29 GMT', 'No slot on <*>'],
    ['No slot on Tue Apr 21 2026 10:00:00 GMT+0200 (Central European Summer Time)', 'No slot on <*>'],
    ['Lost ids [1, 2 and 3]', 'Lost ids <*>'],
    ['Lost ids []', 'Lost ids <*>'],
    ['Cannot open C:\\Users\\John Smith\\My Files\\notes.txt now', 'Cannot open <*> now'],
    ['Cannot open /srv/Q3 budget final.xlsx now', 'Cannot open <*> now'],
    ['cat: notes: No such file or directory', 'cat: <*>: No such file or directory'],
    ['getaddrinfo ENOTFOUND api.example.com', 'getaddrinfo ENOTFOUND <*>'],
    ['getaddrinfo EAI_AGAIN billing', 'getaddrinfo EAI_AGAIN <*>'],
    ['connect ECONNREFUSED [::1]:5432', 'connect ECONNREFUSED <*>'],
    ['connect ECONNREFUSED localhost', 'connect ECONNREFUSED <*>'],
    ['Bounce for <ana@example.com>', 'Bounce for <*>'],
    ['Unknown currency: Peso', 'Unknown currency: <*>'],
    ['Note not found: John Smith', 'Note not found: <*>'],
    ['Unknown command: dance', 'Unknown command: <*>'],
    ['No such container: staging', 'No such container: <*>'],
    ['Recipe lemon tart not found', 'Recipe <*> not found'],
    ['Unsupported unit furlong, use another', 'Unsupported unit <*>, use another'],
    ['No flights to New York today', 'No flights to <*> today'],
    ['No results for banana', 'No results for <*>'],
    ['Failed to notify Priya', 'Failed to notify <*>'],
    ['Failed to clone user-guide: archived', 'Failed to clone <*>: archived'],
    ['Cannot assign ticket 7 to alice', 'Cannot assign ticket <*> to <*>'],
    ['Ana Lee does not have access', '<*> does not have access'],
    ['Invalid user deploy from 10.0.0.1', 'Invalid user <*> from <*>'],
    ["fatal: ambiguous argument 'topic'", 'fatal: ambiguous argument <*>'],
    ['Database production does not exist', 'Database <*> does not exist'],
    ["No such key 'cart'", 'No such key <*>'],
    ["Text 'mango' is no date: mango", 'Text <*> is no date: <*>'],
    ['no such index [books]', 'no such index <*>'],
    ['Unsupported hash type walnut', 'Unsupported hash type <*>'],
    ['Killed process 7 (java)', 'Killed process <*>'],
    ["fatal: 'books' is not a working tree", 'fatal: <*> is not a working tree'],
    ['Failed query: select a from t\nparams: ana,draft', 'Failed query: select a from t'],
    ["Unknown level: 'loud'", 'Unknown level: <*>'],
    ['Station Odense is closed', 'Station <*> is closed'],
    ['Reset requested by ana', 'Reset requested by <*>'],
    ['Failed, command was: ["incr","cart"]', 'Failed, command was: ["incr",<*>]'],
    ['Ingredient papaya is sold out', 'Ingredient <*> is sold out'],
    ['10.0.0.1 - ana "GET /a HTTP/1.1" 499', '<*> "GET <*> HTTP/1.1" 499'],
    ['Permission denied for project click_stream', 'Permission denied for project <*>'],
    ['Invalid zip code 90210', 'Invalid zip code <*>'],
    ['Cannot convert banana to a BigInt', 'Cannot convert <*> to a BigInt'],
    ['Key (name)=(Ana Lee) already exists.', 'Key (name)=<*> already exists.'],
    ['user=ana op=read reason=expired', 'user=<*> op=read reason=expired'],
    ['"items[3].sku" is required', '"items[].sku" is required'],
    ['data/3/sku must be string, data/4/sku must be string', 'data/sku must be string'],
    ['Unexpected token \'x\', "x{"a"\n:"... is not valid JSON', 'Unexpected token <*> is not valid JSON'],
    [
      "Command '['git', 'push', 'a b']' returned non-zero exit status 1.",
      'Command failed: git push <*> returned non-zero exit status 1.',
    ],
    [
      "Command 'grep 'a b' notes' returned non-zero exit status 2.",
      'Command failed: grep <*> returned non-zero exit status 2.',
    ],
    ["Command '['sync']' timed out after 5 seconds", 'Command failed: sync <*> timed out after <*>'],
    ['Command failed: git checkout topic\nfatal: no ref', 'Command failed: git checkout <*> fatal: no ref'],
    ['Could not find a match for edit:\nconst a = b', 'Could not find a match for edit: <*>'],
    ['\x1b[31mred\x1b[0m  and\tspaced | piped', 'red and spaced ¦ piped'],
    ['用户123不存在', '用户<*>不存在'],
    ['Пользователь «Иван» не найден', 'Пользователь <*> не найден'],
    ['المستخدم ١٢٣ غير موجود', 'المستخدم <*> غير موجود'],
  ])('%j becomes %j', (message, expected) => {
    expect(normalized(message)).toBe(expected);
  });
});

describe('what tells failures apart stays', () => {
  test.each([
    'upstream answered 404',
    'HTTP/1.1 503',
    'Request failed with status code 500',
    'Request failed with a status of 429',
    'Lookup: 502 Bad Gateway',
    'got 503 from billing',
    'Not Found (404)',
    'Failed to load user: 404',
    'Cannot load page: 503 Service Unavailable',
    'exited with code 137',
    'MCP error -32602: Bad call',
    '14 UNAVAILABLE: down',
    'ORA-00942: no table',
    '[Errno 2] Missing',
    '请求失败，状态码 500',
    'User profile not found',
    'Unknown field: nickname',
    'Unknown field name: "Owner"',
    "Missing key 'amount'",
    'Invalid format for nickname',
    'Shipping carrier not found',
    'Jira sprint not found',
    'Could not connect to Mailgun',
    'Invalid token: revoked',
    'Volume is read-only',
    'Job waiting',
    'Order start_date is required',
    'Pet nickname is too long',
    'invalid_type at .price (expected number)',
    'Bad object at path: "price"',
    'column address2 does not exist',
    'violates unique constraint "u_n_key"',
    '"city" is required',
    'Invalid input: expected string, received number at line2',
    'repo.org: Invalid input: expected string',
    'Sign-in failed (code auth/user-not-found)',
    '"exp" claim check failed',
    'The value of "offset" is out of range',
    "wrong number of arguments for 'get' command",
    "Cannot read properties of undefined (reading 'id')",
    "Cannot find module '@acme/billing'",
    'res.json is not a function',
    'XMLHttpRequest is not defined',
    'Unsupported digest sha256 for text/html',
    'failed with error "disk is full"',
  ])('%j', (message) => {
    expect(normalized(message)).toBe(message);
  });
});

describe('structured text', () => {
  test('a JSON body keeps its code and message, whatever its ids, layout and key order', () => {
    const first = JSON.stringify({ error: { code: 'gone', message: 'Cart 7 expired' }, user: 'ana', at: 1 });
    const second = JSON.stringify({ user: 'bo', error: { message: 'Cart 81 expired', code: 'gone' } }, null, 2);
    expect([normalized(first), normalized(second)]).toEqual([
      'code gone Cart <*> expired',
      'code gone Cart <*> expired',
    ]);
  });

  test("a body inside a sentence is read too, in Python's spelling and cut short", () => {
    expect(normalized("Error code: 429 - {'error': {'message': 'Slow down', 'param': No")).toBe(
      'Error code: 429 - Slow down',
    );
  });

  test('echoed input drops out even when its keys look like those of an error', () => {
    expect(normalized('Cannot save {"title":"Buy milk","type":"todo"} now')).toBe('Cannot save <*> now');
    expect(normalized('{"message":"Too long","input":{"message":"hello there"}}')).toBe('Too long');
  });

  test.each<[unknown, string]>([
    ['[{"path":"/rows/3/age","value":"x","message":"Expected number"}]', "field '/rows/age' Expected number"],
    [{ path: '/rows/3/age', message: 'Expected number' }, "field '/rows/age' Expected number"],
    [{ path: ['rows', 3, 'age'], message: 'is not a number' }, "field 'rows.age' is not a number"],
    [Object.assign(new Error('Expected number'), { error: { path: '/age' } }), "field '/age' Expected number"],
    ['{"dataPath":"/age","message":"Bad type"}', "field '/age' Bad type"],
    ['Wrong type at #/rows/3/age', 'Wrong type at #/rows/age'],
    ['/rows/3/age: Expected number', '/rows/age: Expected number'],
    ['Expected number at /rows/3/age', 'Expected number at /rows/age'],
    ['Expected number\n  at ["age"]', 'Expected number at ["age"]'],
  ])('the path to a field stays: %j', (value, expected) => {
    expect(normalized(value)).toBe(expected);
  });

  test.each<[unknown, string]>([
    ['{"path":"/users/ana","status":400,"message":"Required part missing"}', 'code 400 Required part missing'],
    ['{"path":"/srv/ana","error":"No such file"}', 'No such file'],
    [{ path: '/srv/ana', message: 'Disk full' }, 'Disk full'],
  ])('the path to a file or URL does not: %j', (value, expected) => {
    expect(normalized(value)).toBe(expected);
  });

  test('form errors keep the field that they are keyed by', () => {
    expect(normalized('{"age":["Not a valid integer."]}')).toBe("field 'age' Not a valid integer.");
    expect(normalized('Error: {"name":["has already been taken"]}')).toBe("Error: field 'name' has already been taken");
  });

  test('one fault in many items of a list reads as one', () => {
    const issue = (index: number) => `Invalid input: expected string at rows[${index}].name`;
    for (const separator of ['\n', ', ', '; ']) {
      for (let length = 2; length < 60; length++) {
        const issues = Array.from({ length }, (_, index) => issue(index));
        expect(normalized(`Bad call: ${issues.join(separator)}`)).toBe(normalized(`Bad call: ${issue(5)}`));
      }
    }
  });

  test("so does one fault in many of Zod's issues", () => {
    const issue = (index: number) => ({ code: 'invalid_type', path: ['rows', index, 'sku'], message: 'Required' });
    for (let length = 1; length < 60; length++) {
      const issues = Array.from({ length }, (_, index) => issue(index));
      expect(normalized(JSON.stringify(issues, null, 2))).toBe("code invalid_type field 'rows.sku' Required");
    }
  });

  test('a Python traceback keeps the exception and the function that raised it, however deep it is', () => {
    const frame = (name: string) =>
      `  File "/srv/app/tools.py", line 4, in ${name}\n    return {'a': order['x']}\n    ^^^\n`;
    const traceback = (depth: number) =>
      `Traceback (most recent call last):\n${frame('call').repeat(depth)}${frame('total')}KeyError: 'amount'`;
    for (const depth of [1, 30, 500])
      expect(normalized(traceback(depth))).toBe("Traceback: KeyError: 'amount' (in total)");
  });

  test('stack frames and source excerpts in the text drop out', () => {
    expect(normalized('Boom\n    at run (/srv/a.js:1:2)\n\tat a.B.c(B.java:3)')).toBe('Boom');
    expect(normalized('Bad key at line 2:\n\nana: 1\nana: 2\n^\n')).toBe('Bad key at line <*>:');
    expect(normalized('Bad tag\n  1 | <p>\n> 2 | ana\n    | ^\nExpected a name')).toBe('Bad tag Expected a name');
  });

  test('an HTML page is known by its title', () => {
    expect(normalized('Got <html><title>502 Bad Gateway</title><p>ray abc</p></html>')).toBe('Got 502 Bad Gateway');
  });
});
