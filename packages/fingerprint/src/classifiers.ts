import { describeFailure, maskFailure } from './describe.js';
import { readFailure } from './failure.js';

import type { Classifier, FailureCategory } from './types.js';

interface Rule {
  readonly name: FailureCategory;
  /** Classes, codes and statuses, in their exact case. */
  readonly evidence: RegExp;
  /** Words, matched against lower-case text. */
  readonly wording: RegExp;
}

/** The rules see normalised text, where the only numbers left are statuses and codes. */
const RULES: readonly Rule[] = [
  {
    name: 'validation',
    evidence:
      /Zod(?:Real)?Error|Validat(?:ion|or)E[rx]|ValiError|StructError|SchemaError|ArgumentError|E_VALIDATION|VALIDATION_ERROR|BAD_PORT|BAD_USER_INPUT|CastError|ERR_INVALID_|ERR_OUT_OF_RANGE|INVALID_ARGUMENT|-32602|\b4(?:00|13|22)\b/,
    wording:
      /(?<!(?:api.key|credentials|password) (?:is|are) )invalid(?!.(?:(?:access|auth|bearer|refresh|or expired) token|json(?! (?:pointer|path|schema))|yaml|xml|toml|api.key|credentials|password|login|grant|auth\b|client\b|username or))|(?<!authentication |login )required|validati(?:on|ng)|(?:must|should) (?:be|have|not|match|contain)|expected (?:an? )?(?:string|number|integer|boolean|array|object)|expect(?:ed)? (?:type|value) to be|not of (?:a )?type|cannot be (?:empty|blank)|not (?:a )?valid(?! json)|too (?:large|long|short|big|small)|out of range|bad request|unprocessable|wrong type|unsupported/,
  },
  {
    name: 'timeout',
    evidence: /Timeout(?:Error|Exception)|TIMEDOUT|_TIMEOUT|DEADLINE_EXCEEDED|\b(?:408|504|57014)\b/,
    wording: /timeout|timed? out|deadline exceeded/,
  },
  {
    name: 'network',
    evidence:
      /ECONN(?:REFUSED|RESET)|ENOTFOUND|EAI_|EHOST|ENET|EPIPE|EADDR|UND_ERR_SOCKET|ERR_(?:NETWORK|SOCKET|TLS|SSL)|CERT_|_CERT|(?:Network|Socket|Connect(?:ion\w{0,8})?)E[rx]|UnknownHost|gaierror/,
    wording:
      /network|socket|connection (?:\w+ )?(?:refused|reset|closed|lost|error|failed|terminated|aborted)|(?:to|not|n't) (?:connect|resolve host)|fetch failed|failed to fetch|unreachable|no route to|no such host|name resolution|service not known|broken pipe|\bdns\b|certificate/,
  },
  {
    name: 'auth',
    evidence:
      /EACCES|EPERM|EAUTH|UNAUTHENTICATED|PERMISSION_DENIED|AccessDenied|ACCESS_DENIED|NOAUTH|NOPERM|WRONGPASS|JW[TS][A-Z_]|JsonWebToken|TokenExpired|(?:Auth(?:entication|orization)?|Permission|Unauthorized|Forbidden)E[rx]|\b(?:40[137]|28P01|28000|42501)\b/,
    wording:
      /unauthori[sz]ed|unauthenticated|forbidden|(?:permission|access) denied|not (?:authori[sz]ed|permitted|authenticated)|insufficient (?:permission|scope|privilege)|authenticat(?:ion|e)\b|credentials|api.key|(?:invalid|wrong|incorrect|failed) password|login (?:required|failed)|(?:token|jwt|session) (?:has |is )?(?:expired|revoked)|(?:expired|access|bearer|refresh|auth) token|password is (?:incorrect|invalid|wrong)|not allowed to|(?:not have|no|lacks|missing) (?:access|permission)/,
  },
  {
    name: 'dependency',
    evidence: /MODULE_NOT_FOUND|ModuleNotFound|ImportError|ClassNotFound|UNAVAILABLE|\b5(?:0\d|1[01]|2\d)\b/,
    wording:
      /cannot find (?:module|package)|no module named|command not found|upstream|unavailable|bad gateway|internal server error|overloaded|rate.limit|too many requests|quota/,
  },
  {
    name: 'serialization',
    evidence:
      /SyntaxError|(?:Pars(?:er?|ing)|Scanner|Decode|Encode|Serialization|Clone|YAML|Toml|Csv)E[rx]|Z_(?:DATA|BUF)_ERROR|[Pp]arse error|[Ii]nvalid (?:JSON|YAML|TOML|XML)(?! [PpSs](?:oin|ath|che))|codec can't/,
    wording:
      /unexpected (?:token|end|character|close)|illegal token|unexpected <\*> (?:on|at) |but <\*> found|unterminated|(?:valid|in|malformed|bad|after|to) (?:json|yaml|xml|toml)|pars(?:e|ing)\b|seriali[sz]|unmarshal|decod(?:e|ing)|circular structure|malformed|line:? <\*>,? col/,
  },
  {
    name: 'internal',
    // The engine's own words for a bug. They quote identifiers, which may well be `timeout` or `socket`.
    evidence:
      /Cannot (?:read|set|destructure) propert| is not (?:a function|a constructor|defined|iterable)|Invalid (?:count value|(?:array|string) length)|(?:Key|Attribute|Index)Error|NullPointer/,
    wording: /^/,
  },
];

/** The first category with hard evidence anywhere in the failure, else the first whose wording fits. */
export function categorize(errorClass: string, message: string): FailureCategory {
  return matchingRules(errorClass, message)[0]?.name ?? 'internal';
}

function matchingRules(errorClass: string, message: string): Rule[] {
  const text = `${errorClass} ${message}`;
  const evident = RULES.filter((rule) => rule.evidence.test(text));
  const words = message.toLowerCase();
  return evident.length > 0 ? evident : RULES.filter((rule) => rule.wording.test(words));
}

function matches(rule: Rule, err: unknown): boolean {
  const failure = maskFailure(readFailure(err));
  return matchingRules(failure.chain[0].errorClass, describeFailure(failure).message).includes(rule);
}

/**
 * The built-in classifiers, in the order they are tried. Each goes by hard evidence when the failure holds any,
 * and by wording otherwise. Pass one in `classifiers` to give it priority.
 */
export const DEFAULT_CLASSIFIERS: readonly Classifier[] = Object.freeze(
  RULES.map((rule) =>
    Object.freeze({ name: rule.name, match: (err: unknown) => rule.name === 'internal' || matches(rule, err) }),
  ),
);
