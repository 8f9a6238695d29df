// Knows credentials by their shape.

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
  authorization_header: String.raw`(?:[Bb]earer|Basic) (?=[A-Za-z._~+/-]{0,64}[\d=])[\w.~+/-]{12,2000}={0,2}`,
  url_password: String.raw`(?<=://[^\s:/@"]{0,100}:)[^\s/@"<$*{[][^\s/@"]{0,200}(?=@[\w[])`,
} as const;

export type CredentialType = keyof typeof SHAPES;

const TYPES = Object.keys(SHAPES) as CredentialType[];

// A credential starts a word. That may follow a terminal's colour code, or in JSON text the two characters `\n`.
export const ANY_SHAPE = new RegExp(
  String.raw`(?<=^|[^\w-]|\\[nrt]|\[[\d;]{0,12}m)(?:${Object.values(SHAPES)
    .map((shape) => `(${shape})`)
    .join('|')})`,
  'g',
);

/** What documentation writes in place of a credential, as in `YOUR_API_KEY_HERE` and `user:password@host`. */
const PLACEHOLDER = /(?<![a-z\d])(?:your|here)(?![a-z\d])|^(?:my_?)?(?:pass(?:word|wd)?|pwd|secret)$/i;
const KEY_BODY = /KEY(?: BLOCK)?-----(?:(?:\r?\n|\\{1,4}[nr]){1,2}[ \t]*[\w+/]|\s*[\w+/]{20})/;
const USER_AND_PASSWORD = /^[ -9;-~]*:[ -~\x80-\xff]*$/;
const BASE64 = /^(?:[A-Za-z\d+/]{4})*(?:[A-Za-z\d+/]{2}(?:==)?|[A-Za-z\d+/]{3}=?)?$/;

const isBasicPair = (text: string) => BASE64.test(text) && USER_AND_PASSWORD.test(atob(text));

/** Blanking too much does no harm, but a finding wakes someone, and "Basic HTML5/CSS3" has a credential's shape. */
function mayBeReal(type: CredentialType, text: string): boolean {
  if (type === 'private_key') return KEY_BODY.test(text);
  const basic = /^Basic ([^.]*)/.exec(text)?.[1];
  return basic === undefined ? !PLACEHOLDER.test(text) : isBasicPair(basic);
}

/** Adds the type of each credential whose shape is in a text. */
export function findCredentials(text: string, types: Set<CredentialType>): void {
  for (const [match, ...groups] of text.matchAll(ANY_SHAPE)) {
    const type = TYPES[groups.findIndex(Boolean)];
    if (type && mayBeReal(type, match)) types.add(type);
  }
}
