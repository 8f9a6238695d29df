// Knows credentials by their shape, and by the name of the key that holds them.

/** What stands in place of a credential. */
export const BLANKED = '[redacted]';

/** The published formats of credentials. Each is bounded, so that no text can make a search slow. */
const SHAPES = {
  private_key: String.raw`-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:[^-]|-(?!----)){0,8000}(?:-----END [A-Z ]{0,50}-----)?`,
  aws_access_key: String.raw`(?:AKIA|ASIA)[A-Z0-9]{16}\b`,
  github_token: String.raw`gh[pousr]_[A-Za-z0-9]{36,255}|github_pat_\w{22,255}`,
  gitlab_token: String.raw`glpat-[\w-]{20,255}`,
  slack_token: String.raw`xox[abeprs]-[A-Za-z0-9-]{10,255}|hooks\.slack\.com/services/[\w/]{20,255}`,
  stripe_key: String.raw`[sr]k_(?:live|test)_[A-Za-z0-9]{16,255}|whsec_[A-Za-z0-9]{24,255}`,
  anthropic_key: String.raw`sk-ant-[\w-]{20,255}`,
  openai_key: String.raw`sk-(?:proj|svcacct|admin)-[\w-]{20,255}|sk-[A-Za-z0-9]{32,255}`,
  google_key: String.raw`AIza[\w-]{35}|ya29\.[\w-]{20,1000}`,
  npm_token: String.raw`npm_[A-Za-z0-9]{36}`,
  hugging_face_token: String.raw`hf_[A-Za-z0-9]{34,64}`,
  sendgrid_key: String.raw`SG\.[\w-]{22}\.[\w-]{43}`,
  jwt: String.raw`eyJ[\w-]{8,1000}\.eyJ[\w-]{4,8000}(?:\.[\w-]{0,1000})?`,
  authorization_header: String.raw`(?:Bearer|Basic) (?=[A-Za-z._~+/-]{0,64}[\d=])[\w.~+/-]{12,2000}={0,2}`,
  url_password: String.raw`(?<=://[^\s:/@"]{0,100}:)[^\s/@"<$*{[][^\s/@"]{0,200}(?=@[\w[])`,
} as const;

export type CredentialType = keyof typeof SHAPES;

const TYPES = Object.keys(SHAPES) as CredentialType[];

// A credential starts a word. In JSON text, a line break before it is the two characters `\n`.
const ANY_SHAPE = new RegExp(
  String.raw`(?<=^|[^\w-]|\\[nrt])(?:${Object.values(SHAPES)
    .map((shape) => `(${shape})`)
    .join('|')})`,
  'g',
);

const KEY_KINDS = 'api|access|secret|private|signing|account|shared|master|encryption|subscription|auth';
const NAME =
  String.raw`(?:pass(?:word|wd|phrase)|pwd|secret|token|(?:${KEY_KINDS})[ _-]?key|authorization|cookie|credentials?)` +
  String.raw`(?:[_-]?(?:base(?:64)?|value|hash|\d{1,2}))?`;
const IS_NAME = new RegExp(`${NAME}$`, 'i');

/** What comes before a value: a name and a separator, a command's flag, or a name that means a credential only in a URL. */
const LEADS = [
  String.raw`${NAME}\\{0,3}["']?[ \t]{0,8}(?:=>|[:=])[ \t]{0,8}`,
  String.raw`--[\w-]{0,30}${NAME}(?:[ \t]{1,8}(?!-|(?:is|was|must|requires|flag|option|argument|and|or|to)\s)|\\{0,3}["'], ?(?=\\{0,3}["'][^-]))`,
  String.raw`[?&](?:amp;)?(?:key|sig|[\w-]{0,20}signature|code|auth|pass|session(?:_?id)?)=`,
];

/** A lead, and then a value in quotes (which may be escaped, in JSON within JSON) or a bare one. */
const NAMED_VALUE = new RegExp(
  `(${LEADS.join('|')})` +
    String.raw`(?:(\\{1,3}")(?:(?!\2).){0,9000}|(["'])(?:\\.|(?!\3).){0,9000}|((?:Bearer |Basic )?(?:[^\s"'\\&,;<[{}]|\\(?![nrt"])){1,9000}))`,
  'gi',
);

const SCHEME = String.raw`(?:bearer|basic|token|bot|api-?key) |[a-z][\w-]{1,30} (?![a-z]{1,12}(?![\w=+/-]))`;
const HEADER_PART = String.raw`(?:=\\{0,3}"[^\s",}\]][^"\n]{0,2000}"|[^\s"'\\,;]){1,9000}`;

/** A header whose value has several parts: a scheme and its token or parameters, or a list of cookies. */
const HEADER = new RegExp(
  String.raw`((?:authorization|cookie)[ \t]{0,8}[:=][ \t]{0,8})(?![[{<])` +
    String.raw`((?:${SCHEME})?${HEADER_PART}(?:[,;] ?(?=[^\s"'=,;]{1,100}=)${HEADER_PART}){0,200})`,
  'gi',
);

/** An XML element. A long value may have lost its closing tag where the text was cut. */
const ELEMENT = new RegExp(
  String.raw`(<[\w:.-]{0,40}${NAME}(?: [^<>]{0,200})?>(?:<!\[CDATA\[)?)(?:[^<]{1,9000}?(?=\]\]>|<\\?/)|[^<]{1000,9000})`,
  'gi',
);

/**
 * A URL's password that may hold an unescaped `/` or `@`. It is too loose a guess for a finding, but safe to blank.
 * Digits before a slash are a port.
 */
const LOOSE_URL_PASSWORD =
  /((?<!file):\/\/[^\s:/"[]{0,100}:)(?!\d{1,5}[/?#,]|[<*{[]|\$\{)[^\s"][^\s"@]{0,200}(?:@[^\s"?,]{0,200}(?<!\/))?(?=@[\w[])/g;

/** A bearer token of letters alone, which is too long to be a word. */
const PLAIN_BEARER = /\bBearer [\w.~+/-]{20,2000}/g;

/** Whether a key's name says that its value is a credential, as `password` and `refreshToken` do. */
export const isCredentialName = (key: string): boolean => IS_NAME.test(key.slice(-32));

/** In prose, as in "Invalid token: expired", a short plain word after a colon is no credential. A password may be one. */
const isProse = (lead: string, bare: string) => /^(?!pass|pwd).*: +$/i.test(lead) && /^[A-Za-z]{1,12}[.)]?$/.test(bare);

/** Replaces each credential in a text. */
export const blankCredentials = (text: string): string =>
  text
    .replace(LOOSE_URL_PASSWORD, `$1${BLANKED}`)
    .replace(HEADER, (all, lead: string, value: string) => (isProse(lead, value) ? all : `${lead}${BLANKED}`))
    .replace(ANY_SHAPE, BLANKED)
    .replace(PLAIN_BEARER, BLANKED)
    .replace(ELEMENT, `$1${BLANKED}`)
    .replace(NAMED_VALUE, (all, lead: string, escapedQuote?: string, quote?: string, bare?: string) =>
      bare !== undefined && isProse(lead, bare) ? all : `${lead}${escapedQuote ?? quote ?? ''}${BLANKED}`,
    );

/** Adds the type of each credential whose shape is in a text. */
export function findCredentials(text: string, types: Set<CredentialType>): void {
  for (const [, ...groups] of text.matchAll(ANY_SHAPE)) {
    const type = TYPES[groups.findIndex(Boolean)];
    if (type) types.add(type);
  }
}
