import type { FailureCategory } from '../types.js';

export interface CategoryRule {
  readonly name: FailureCategory;
  /** Classes, codes, statuses and the fixed phrases of engines and parsers, in their exact case. */
  readonly evidence: RegExp;
  /** Words, matched against lower-case text. */
  readonly wording: RegExp;
  /** Words that overrule its wording, because they belong to a later category. */
  readonly unless?: RegExp;
  /** Words that also turn up in the advice of other failures, and so count only where no wording fits. */
  readonly hint?: RegExp;
}

export const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join('|'));

// "Invalid" and "required" mean validation, except of these things, which a later rule claims.
const TOKEN =
  '(?:access|api|auth|authentication|authorization|bearer|bot|id|jwt|oauth|refresh|security|session|or expired)';
const KEY = `(?:api.?key|(?:access|secret).key|credentials|client.secret|${TOKEN}.token)`;
const SECRET = `(?:${KEY}|password|signature)`;
const FORMAT = '(?:json(?! (?:pointer|path|schema))|yaml|xml|toml|utf-?8|wire type|record length|memory address)';
const INVALID = new RegExp(
  `(?<!${SECRET} (?:is|are) )invalid(?!.(?:${SECRET}|${FORMAT}|login|grant|auth\\b|client\\b|username or))`,
);
const REQUIRED = /(?<!authentication |login |retry is )required(?! (?:role|scope|permission|privilege))/;

/** What is said of a credential after its name, as in `token in the request has been revoked`. */
const IS_BAD =
  '(?: (?:you )?(?:provided|supplied|used)|(?: included)? in the request)? (?:(?:is|are|was|has|has been) )?' +
  '(?:invalid|not valid|no longer valid|incorrect|expired|revoked)';
/** A token with no more said of it is a credential, unless a parser met it or it leads to the next page. */
const BAD_TOKEN = anyOf(
  /invalid.token\b(?! (?:at|in|near|on|type|count|limit|id|address)\b| ?\S{1,20} (?:at|in|near|on) )/,
  new RegExp(String.raw`(?:^|: |\b(?:the|your|this|provided) )token(?:${IS_BAD}| (?:is|was) (?:missing|required))`),
);
const BAD_KEY = anyOf(
  new RegExp(`(?:invalid|incorrect|revoked).(?:x-)?${KEY}|${KEY}(?:${IS_BAD}| (?:is|are) (?:missing|required))`),
  /(?:invalid|incorrect|wrong) (?:user ?name|user|login|e-?mail)(?: or | and |\/)password/,
  /(?:^|: |\b(?:the|your|access|auth|oauth) )session (?:has been |has |is )?(?:expired|revoked)/,
);
const REFUSED_ENTRY = anyOf(
  /\bunauthori[sz]ed\b|unauthenticated|authentication (?:failed|error)|(?:forbidden|(?:access|permission) denied)(?::| -|\. |$)/,
  /(?:^|[.:] )you do(?: not|n't) have (?:access|permission)|must be (?:logged in|signed in|authenticated)/,
);
/** What follows these is advice, such as to get an API key. */
const THROTTLED = /rate.?limit(?:ed| exceeded| reached)|too many requests|quota exceeded|circuit_breaking/;
const WRONG_FORMAT =
  /not (?:an? )?(?:valid )?(?:zip|gzip|tar|pdf|xlsx|docx|png|jpeg|sqlite|json|xml|yaml|csv)(?: file| archive| document| format)|file is not a database|invalid (?:zip|gzip|tar|pdf|png|jpeg) (?:structure|header|archive)/;

/**
 * In the order that they are tried. They see normalised text, where the only numbers left are statuses and codes.
 * A pattern is skipped unless the text holds the longest literal of one of its alternatives, so `KeyError|IndexError`
 * is quicker than `(?:Key|Index)Error`.
 */
export const CATEGORY_RULES: readonly CategoryRule[] = [
  {
    name: 'validation',
    evidence: anyOf(
      /ZodError|ZodRealError|Validat(?:ion|or)E[rx]|ValiError|StructError|SchemaError|ArgumentError|CastError/,
      /E_VALIDATION|VALIDATION_ERROR|BAD_PORT|BAD_USER_INPUT|ERR_INVALID_|ERR_OUT_OF_RANGE|INVALID_ARGUMENT/,
      /-32602|\b(?:400|413|422)\b/,
    ),
    wording: anyOf(
      INVALID,
      REQUIRED,
      /validati(?:on|ng)|bad request|unprocessable|unsupported|not (?:an? )?valid(?! json| for encoding)/,
      /(?:must|should) (?:be|have|not|match|contain|start|end|equal|include)|cannot be (?:empty|blank|null|negative)/,
      /(?:expected|is not) (?:an? )?(?:string|number|integer|boolean|array|object|date)\b/,
      /expect(?:ed)? (?:type|value) to be|expected a value|not of (?:a )?type|wrong type|not one of|not match (?:the )?(?:pattern|format|schema)/,
      /(?<!took |taking )too (?:large|long|short|big|small)|(?<!index )out of range|(?:below|exceeds) (?:the )?m(?:in|ax)imum(?! (?:retr|time|wait))/,
      /(?:missing|unknown|unrecogni[sz]ed|additional) (?:field|param|argument|propert|option|key\(s\))|(?:illegal|bad) (?:char|value|argument)/,
      /missing \S+ (?:argument|parameter|field|property)|(?:argument|parameter)s? (?:\S+ )?(?:is |are )?missing|\bno (?:arguments|parameters) (?:were )?(?:provided|given)/,
      /(?:greater|less|more|larger|smaller) than (?:or equal to )?the m(?:in|ax)imum|is not a multiple of|must (?:provide|specify) (?!.{0,20}(?:key|token|credentials))/,
    ),
    unless: anyOf(BAD_TOKEN, BAD_KEY, REFUSED_ENTRY, THROTTLED, WRONG_FORMAT),
    hint: anyOf(
      /must also |(?:^|[:.] |please )(?:specify (?:an?|the)|(?:provide|specify) (?:either|at least|exactly|one of|a valid)) /,
      /(?:cannot|can't|may not) (?:contain|start with|end with|be longer|be shorter)/,
      // One of a fixed set. An unknown user or order is only not found.
      /unknown (?:\w+ )?(?:unit|format|mode|operator|operation|action|key):/,
      /unknown .{1,60}\b(?:supported|valid|allowed|accepted)(?: \w+s)?(?::| are)/,
    ),
  },
  {
    name: 'timeout',
    evidence:
      /(?:Timeout|TimedOut)(?:Error|Exception)|TIMED_?OUT|_TIMEOUT|ETIMEOUT|DEADLINE_EXCEEDED|\b(?:408|504|57014)\b/,
    wording:
      /timeout|timed?[ -]out|deadline exceeded|time limit|(?:took|taking) too long|no (?:response|reply) (?:within|after)|(?:not|n't) \w+ (?:in time|within)/,
  },
  {
    name: 'network',
    evidence: anyOf(
      /ECONN(?:REFUSED|RESET)|ENOTFOUND|EAI_|EHOST|ENET|EPIPE|EADDR|ENOTCONN|EPROTO\b|ESOCKET|UND_ERR_SOCKET/,
      /ERR_(?:NETWORK|SOCKET|TLS|SSL|CONNECTION|NAME_NOT_RESOLVED|INTERNET_DISCONNECTED|ADDRESS_UNREACHABLE|EMPTY_RESPONSE)|CERT_|_CERT|CONNECTION_(?:LOST|REFUSED|CLOSED)/,
      /(?:Network|Socket|SSL|Connect(?:ion\w{0,8})?)E[rx]|UnknownHost|gaierror/,
    ),
    wording: anyOf(
      /network|socket|econnaborted|fetch failed|failed to fetch|unreachable|no route to|broken pipe|other side closed/,
      /connection (?:\w+ )?(?:refused|reset|closed|lost|error|failed|terminated|aborted|ended)|lost connection|premature close/,
      /(?:to|not|n't) (?:connect|resolve host)|no such host|name resolution|service not known|getaddrinfo|\bdns\b/,
      /certificate|handshake|connection attempts failed|server disconnected|nodename nor servname/,
    ),
  },
  {
    name: 'auth',
    evidence: anyOf(
      /EACCES|EPERM|EAUTH|UNAUTHENTICATED|PERMISSION_DENIED|AccessDenied|ACCESS_DENIED|NOAUTH|NOPERM|WRONGPASS/,
      /(?:JWT|JWS)[A-Z_]|JsonWebToken|TokenExpired|ExpiredToken|SignatureVerification|SignatureDoesNotMatch/,
      /(?:Auth(?:entication|orization)?|Permission(?:Denied)?|Unauthorized|Forbidden|Credentials\w{0,8})E[rx]/,
      /\b(?:401|403|407|28P01|28000|42501)\b/,
    ),
    wording: anyOf(
      /unauthori[sz]ed|unauthenticated|forbidden|(?:permission|access)(?: to [^.]{1,40} is)? denied|not allowed to/,
      /not (?:authori[sz]ed|permitted|authenticated|(?:logged|signed) in)|authenticat(?:ion|e)\b|authorization header/,
      /(?:insufficient|required|requires \w+) (?:permission|scope|privilege|role)|(?:not have|no|lacks|missing) (?:access|permission)/,
      /credentials|api.key|(?:invalid|wrong|incorrect|failed) password|password is (?:incorrect|invalid|wrong)|login (?:required|failed)/,
      /(?:token|session) (?:has |is )?(?:expired|revoked)|(?:expired|access|bearer|refresh|auth|security) token|\bjwt\b/,
      /invalid signature|signature (?:is invalid|verification)/,
      /invalid.(?:auth\b|grant|client.secret)|not_authed|missing_scope|token_(?:expired|revoked)/,
      new RegExp(`invalid.${SECRET}|${SECRET} (?:is|are) invalid`),
      BAD_TOKEN,
      BAD_KEY,
      REFUSED_ENTRY,
    ),
    unless: THROTTLED,
  },
  {
    name: 'dependency',
    evidence:
      /MODULE_NOT_FOUND|ModuleNotFound|ImportError|ClassNotFound|UNAVAILABLE|\b(?:429|500|501|502|503|504|505|506|507|508|509|510|511|520|521|522|523|524|525|526|527|528|529)\b/,
    wording: anyOf(
      /cannot find (?:module|package)|no module named|command not found|(?:not|n't) installed|please install|shared librar/,
      /upstream|unavailable|bad gateway|server error|overloaded|is down\b|maintenance|\b(?:circuit|breaker)\b.{0,12} open/,
      /rate.?limit|too many requests|quota|circuit_breaking/,
    ),
    // `command failed: …: not found` is how `sh` says that a program is not installed.
    hint: /unable to handle (?:the|this) request|command failed: .{0,200}: not found$|throttl(?:ed|ing)|slow down|excessive requests/,
  },
  {
    name: 'serialization',
    evidence: anyOf(
      /Syntax ?Error|(?:Pars(?:er?|ing)|Scanner|Decode|Encode|[sS]erialization|Clone|YAML|Toml|Csv)E[rx]/,
      /Z_(?:DATA|BUF)_ERROR|CSV_[A-Z]|ERR_ENCODING_INVALID|codec can't|[Pp]arse error/,
      /[Ii]nvalid (?:JSON|YAML|TOML|XML)(?! [PpSs](?:oin|ath|che))|[Ii]nvalid character (?:in (?:entity|tag)|\S+ (?:looking|after|at <))/,
    ),
    wording: anyOf(
      /unexpected (?:token|end|character|close)|illegal token|unexpected <\*> (?:on|at) |but <\*> found|line:? <\*>,? col/,
      /(?:valid|in|malformed|bad|after|to) (?:json|yaml|xml|toml|utf-?8)|unterminated|unclosed|(?:first|closing|root) tag/,
      /pars(?:e|ing)\b|seriali[sz]|unmarshal|decod(?:e|ing)|encoding|circular structure|malformed|corrupt|wire type|record length/,
      WRONG_FORMAT,
    ),
  },
  {
    name: 'internal',
    // The engine's own words for a bug. They quote identifiers, which may well be `timeout` or `socket`.
    evidence: anyOf(
      /Cannot (?:read|set|destructure) propert| is not (?:a function|a constructor|defined|iterable)| before initialization/,
      /Invalid (?:count value|(?:array|string) length)|KeyError|AttributeError|IndexError|NullPointer/,
    ),
    wording: /^/,
  },
];
