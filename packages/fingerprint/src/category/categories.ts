import type { FailureCategory } from '../types.js';

export interface CategoryRule {
  readonly name: FailureCategory;
  /** Classes, codes, statuses and the fixed phrases of engines and parsers, in their exact case. */
  readonly evidence: RegExp;
  /** Words, matched against lower-case text. */
  readonly wording: RegExp;
}

const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join('|'));

// "Invalid" and "required" mean validation, except of these things, which a later rule claims.
const SECRET = '(?:api.key|credentials|password|signature|(?:access|auth|bearer|refresh|security|or expired) token)';
const FORMAT = '(?:json(?! (?:pointer|path|schema))|yaml|xml|toml|utf-?8|wire type|record length|memory address)';
const INVALID = new RegExp(
  `(?<!${SECRET} (?:is|are) )invalid(?!.(?:${SECRET}|${FORMAT}|login|grant|auth\\b|client\\b|username or))`,
);
const REQUIRED = /(?<!authentication |login |retry is )required(?! (?:role|scope|permission|privilege))/;

/** In the order that they are tried. They see normalised text, where the only numbers left are statuses and codes. */
export const CATEGORY_RULES: readonly CategoryRule[] = [
  {
    name: 'validation',
    evidence: anyOf(
      /Zod(?:Real)?Error|Validat(?:ion|or)E[rx]|ValiError|StructError|SchemaError|ArgumentError|CastError/,
      /E_VALIDATION|VALIDATION_ERROR|BAD_PORT|BAD_USER_INPUT|ERR_INVALID_|ERR_OUT_OF_RANGE|INVALID_ARGUMENT/,
      /-32602|\b4(?:00|13|22)\b/,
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
    ),
  },
  {
    name: 'timeout',
    evidence:
      /Time(?:out|dOut)(?:Error|Exception)|TIMED_?OUT|_TIMEOUT|ETIMEOUT|DEADLINE_EXCEEDED|\b(?:408|504|57014)\b/,
    wording:
      /timeout|timed?[ -]out|deadline exceeded|time limit|(?:took|taking) too long|no (?:response|reply) (?:within|after)|(?:not|n't) \w+ (?:in time|within)/,
  },
  {
    name: 'network',
    evidence: anyOf(
      /ECONN(?:REFUSED|RESET)|ENOTFOUND|EAI_|EHOST|ENET|EPIPE|EADDR|ENOTCONN|EPROTO\b|ESOCKET|UND_ERR_SOCKET/,
      /ERR_(?:NETWORK|SOCKET|TLS|SSL|CONNECTION|NAME_NOT_RESOLVED)|CERT_|_CERT|CONNECTION_(?:LOST|REFUSED|CLOSED)/,
      /(?:Network|Socket|SSL|Connect(?:ion\w{0,8})?)E[rx]|UnknownHost|gaierror/,
    ),
    wording: anyOf(
      /network|socket|econnaborted|fetch failed|failed to fetch|unreachable|no route to|broken pipe|other side closed/,
      /connection (?:\w+ )?(?:refused|reset|closed|lost|error|failed|terminated|aborted|ended)|lost connection|premature close/,
      /(?:to|not|n't) (?:connect|resolve host)|no such host|name resolution|service not known|getaddrinfo|\bdns\b/,
      /certificate|handshake/,
    ),
  },
  {
    name: 'auth',
    evidence: anyOf(
      /EACCES|EPERM|EAUTH|UNAUTHENTICATED|PERMISSION_DENIED|AccessDenied|ACCESS_DENIED|NOAUTH|NOPERM|WRONGPASS/,
      /JW[TS][A-Z_]|JsonWebToken|TokenExpired|ExpiredToken|SignatureVerification|SignatureDoesNotMatch/,
      /(?:Auth(?:entication|orization)?|Permission(?:Denied)?|Unauthorized|Forbidden|Credentials\w{0,8})E[rx]/,
      /\b(?:40[137]|28P01|28000|42501)\b/,
    ),
    wording: anyOf(
      /unauthori[sz]ed|unauthenticated|forbidden|(?:permission|access)(?: to [^.]{1,40} is)? denied|not allowed to/,
      /not (?:authori[sz]ed|permitted|authenticated|(?:logged|signed) in)|authenticat(?:ion|e)\b|authorization header/,
      /(?:insufficient|required|requires \w+) (?:permission|scope|privilege|role)|(?:not have|no|lacks|missing) (?:access|permission)/,
      /credentials|api.key|(?:invalid|wrong|incorrect|failed) password|password is (?:incorrect|invalid|wrong)|login (?:required|failed)/,
      /(?:token|session) (?:has |is )?(?:expired|revoked)|(?:expired|access|bearer|refresh|auth|security) token|\bjwt\b/,
      /invalid signature|signature (?:is invalid|verification)/,
    ),
  },
  {
    name: 'dependency',
    evidence: /MODULE_NOT_FOUND|ModuleNotFound|ImportError|ClassNotFound|UNAVAILABLE|\b5(?:0\d|1[01]|2\d)\b/,
    wording: anyOf(
      /cannot find (?:module|package)|no module named|command not found|(?:not|n't) installed|please install|shared librar/,
      /upstream|unavailable|bad gateway|server error|overloaded|is down\b|maintenance|\b(?:circuit|breaker)\b.{0,12} open/,
      /rate.limit|too many requests|quota/,
    ),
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
    ),
  },
  {
    name: 'internal',
    // The engine's own words for a bug. They quote identifiers, which may well be `timeout` or `socket`.
    evidence: anyOf(
      /Cannot (?:read|set|destructure) propert| is not (?:a function|a constructor|defined|iterable)| before initialization/,
      /Invalid (?:count value|(?:array|string) length)|(?:Key|Attribute|Index)Error|NullPointer/,
    ),
    wording: /^/,
  },
];
