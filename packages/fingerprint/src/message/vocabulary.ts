/** What a word says about its neighbours. A word may have several roles. */
export const Role = {
  /** Part of a sentence, not a value echoed into it. Most other roles imply it. */
  Prose: 1 << 0,
  /** Followed by a name from the program or its schema: `column "email"`. */
  Name: 1 << 1,
  /** Followed by a name that may hold slashes: `module '@scope/pkg'`. */
  Module: 1 << 2,
  /** Followed by one instance of a thing: `user alice`. */
  Entity: 1 << 3,
  /** Followed by the offending value: `received "abc"`. */
  Value: 1 << 4,
  /** Followed by a host, whatever it looks like. */
  Host: 1 << 5,
  /** Followed by another message: `reason: "no such key"`. */
  Message: 1 << 6,
  /** Followed by a code of any form. */
  Code: 1 << 7,
  /** Followed by an HTTP status. */
  Status: 1 << 8,
  /** An HTTP method: a status may follow its URL. */
  Method: 1 << 9,
  /** Stands between a cue and what it announces: `exited with 1`. */
  Filler: 1 << 10,
  /** Grammar, and the words of `not found` and `already exists`: never the subject of a clause. */
  Grammar: 1 << 11,
  /** Starts what is said of an instance: `user alice was`. */
  Predicate: 1 << 12,
  /** Rejects an input, which the clause may go on to echo: `Unknown currency: XYZ`. */
  Rejects: 1 << 13,
  /** A quoted word after it is a name: `expected 'string'`. */
  Introduces: 1 << 14,
  /** A quoted word before it is a name: `"exp" claim`. */
  Names: 1 << 15,
  /** Part of a date. */
  Date: 1 << 16,
  /** A unit, which changes with the size of its number. */
  Unit: 1 << 17,
  /** A thing that is counted, whose plural changes with its number. */
  Counted: 1 << 18,
  /** The key of a setting with few values: `op=read`. */
  Setting: 1 << 19,
  /** Ends a phrase that a bracketed status may follow: `Not Found (404)`. */
  Outcome: 1 << 20,
  /** Followed by whom or what something was for: `no results for banana`. */
  Beneficiary: 1 << 21,
  /** A host name that is spelled like a word. */
  Address: 1 << 22,
  /** Followed by what something is called: `entity named Alice`. */
  Naming: 1 << 23,
  /** Followed by the input, at the end of a rejection: `cannot parse a URL from banana`. */
  Source: 1 << 24,
  /** May be followed by a proper name: `meeting with Priya`. */
  Preposition: 1 << 25,
  /** Makes its clause one about fields and other names of the program: `missing value for nickname`. */
  Schema: 1 << 26,
  /** Followed by a kind of thing, not by an instance: `requested widget`, `Jira sprint`. */
  Modifier: 1 << 27,
  /** Followed by a verb. */
  Infinitive: 1 << 28,
  /** Followed by a preposition and a service or type, whose name tells failures apart: `connect to Mailgun`. */
  Calls: 1 << 29,
  /** A name in a schema, but a value when it is looked up in a store: `no such key 'cart'`. */
  Stored: 1 << 30,
} as const;

const WORDS: Readonly<Record<keyof typeof Role, string>> = {
  Prose: `string number boolean object array integer int float str bool bigint symbol null undefined nan none nil true
    false list dict map date empty bad wrong timeout unavailable full busy closed open down lost dead gone limit quota
    size length format count state data info level mode access permission role config settings profile login logout
    lookup update delete create read write sync upload download check search load save start stop close connect
    balance password signature syntax forbidden unauthorized eof json xml yaml html text body cache lock pool content
    history agent exit retry refresh inactive active offline online mismatch overflow conflict corrupt stale
    add address amount audit backup batch build call cancel capture category change charge cleanup code comment commit
    copy cursor database deploy endpoint execute export fetch gateway handler handshake import init insert invite
    link manager merge metadata move owner payload plan policy preferences price process provider proxy publish pull
    push query range receipt refund register remove rename render report reset restore route run scan secret send
    server service setup share signup source space store stream submit system target template total transfer verify
    version webhook worker done sent lost left kept built held busy ready complete overdue unpaid paid first last next
    new old now again here there up out off back just never more less same other each some many very large small long
    short high low missing needs requires contains exceeds belongs matches supports appears seems pending running starting stopping processing
    loading reading writing parsing encoding nothing something everything anything phone zip postcode quantity url uri
    priority subject title username credentials certificate identifier expression statement definition model engine
    browser frame window tab view buffer thread network socket disk memory peer leader replica shard snapshot
    checksum digest hash cipher algorithm protocol scheme port pattern rule grant audience issuer structure sequence
    escape offset position depth width height weight age currency unknown broken
    hung stuck frozen blank zero negative positive edit rate help handle vector authentication authorization verification registration configuration creation deletion
    execution initialization activation migration notification integration definition description duration expiration
    extension destination information association allocation transition condition connection application assignment attachment
    environment reference preference capacity identity activity availability successfully`,
  Name: `field column property prop attribute attr parameter param argument arg option flag header claim constraint
    index relation table key variable var function method type class member symbol identifier tool prompt scope
    permission reading setting helper filter directive enum schema operator keyword element pointer
    fields columns properties attributes parameters params arguments args options flags headers keys variables scopes
    permissions поле свойство параметр campo propiedad champ propriété feld eigenschaft 字段 属性 参数 필드`,
  Module: 'module package dependency import export method type named plugin pointer',
  Entity: `user username account customer member owner author tenant org organization team group project workspace
    repo repository branch ref bucket file filename folder directory dir document doc page record item order invoice
    product sku cart coupon ticket issue task job session channel room topic queue container pod node cluster
    namespace instance device client host hostname server domain city country region location id uuid slug email
    login subscription payment transaction contact employee playlist image volume secret resource entity
    sender recipient assignee reviewer student patient driver vendor merchant supplier partner company store shop
    warehouse board sheet calendar album track article label collection database db dataset deployment release
    pipeline workflow campaign ticker currency locale timezone zone tag`,
  Value: `value values got received input entry given provided found actual literal parse convert cast query term
    token near character char string text`,
  Host: 'enotfound again lookup',
  Address: 'localhost',
  Message: `error err exception message msg reason cause detail details desc description failed failure fatal warning
    said says response responded returned stderr because errors`,
  Code: `code errno errcode errorcode statuscode exitcode sqlstate status exit exited signal rc hresult
    код статус código codigo estado statut fehlercode codice 状态码 错误码 错误代码 状态 コード ステータス 코드`,
  Status: 'http https answered returned returns responded replied response upstream',
  Method: 'get post put patch delete head',
  Filler: 'with a an the is was name named called',
  Grammar: `a an the is are was were be been being has have had does do did not no cannot can could may might must
    should will would shall to of in on at for from by with without as and or but if when while than that this these
    it its you your we our already still also only too yet found exist exists missing required such any all s object
    because after before since until into over under per via due doesn't isn't wasn't can't couldn't didn't won't`,
  Predicate: `not does doesn't is isn't was wasn't has had already cannot can't could did from lacks by in on at for with to`,
  Rejects: `invalid unknown unsupported unrecognized unrecognised unexpected illegal malformed bad incorrect such found
    exist exists parse convert valid duplicate resolve find locate`,
  Introduces: `expected expecting missing required requires require at in on of or and into from either one path
    destructure`,
  Names: `claim object field property argument parameter option header attribute column command operator method function
    table type module flag variable must should required
    expected`,
  Date: `jan feb mar apr may jun jul aug sep sept oct nov dec january february march april june july august september
    october november december mon tue wed thu fri sat sun monday tuesday wednesday thursday friday saturday sunday
    am pm utc gmt est edt cst cdt mst mdt pst pdt cet cest bst ist jst`,
  Unit: `ns us µs ms s sec secs second seconds millis millisecond milliseconds m min mins minute minutes h hr hrs hour
    hours day days week weeks month months year years b byte bytes kb mb gb tb kib mib gib tib percent usd eur gbp`,
  Counted: `item row record result file attempt retry time try error issue problem character char token request
    element entry field argument message user connection line key byte test task job node page unit seat credit`,
  Setting:
    'op operation action event kind phase stage step state level syscall command cmd service component type pointer',
  Outcome: 'found unauthorized forbidden denied unavailable rejected refused request gateway limited conflict api',
  Beneficiary: 'for matching',
  Source: 'from',
  Preposition: 'for with to from in on at by of matching',
  Schema: 'missing required requires expected expecting validation invalid value values config waiting wait',
  Modifier: `given parent child default current target source
    remote local primary new old active aws azure gcp google github gitlab slack jira confluence notion linear stripe
    paypal twilio sendgrid salesforce shopify discord openai anthropic redis postgres postgresql mysql sqlite mongo
    mongodb kafka rabbitmq elasticsearch docker kubernetes git npm python java chrome firefox`,
  Stored: 'key index',
  Calls: 'connect connecting connection request response reply call authenticate error cast convert',
  Infinitive: "to not cannot can't couldn't",
  Naming: 'name named called',
};

/** The hash of no characters. */
export const EMPTY_HASH = 0x1505;

/** Adds a character, whatever its case, to a word's hash. Words are found by hash so that none has to be copied. */
export function extendHash(hash: number, charCode: number): number {
  return Math.imul(hash ^ (charCode | 0x20), 0x01000193) & 0x3fffffff;
}

/** `test`, `jan` and `min` are as likely to be somebody's name as a word. */
const ALSO_NAMES = Role.Counted | Role.Date | Role.Unit | Role.Modifier;
const SLOTS = 8192;
/** An open-addressed table of hash and roles pairs, filled on first use. A `Map` is several times slower. */
let table: Int32Array | undefined;

/** The roles of the word with this hash; 0 for a word that is not listed. */
export function rolesOf(hash: number): number {
  table ??= indexWords();
  return table[slotOf(table, hash) + 1] ?? 0;
}

function slotOf(index: Int32Array, hash: number): number {
  let slot = (hash >> 8) & (SLOTS - 2);
  while (index[slot + 1] !== 0 && index[slot] !== hash) slot = (slot + 2) & (SLOTS - 2);
  return slot;
}

function indexWords(): Int32Array {
  const index = new Int32Array(SLOTS);
  for (const [name, role] of Object.entries(Role)) {
    const words = WORDS[name as keyof typeof Role].split(/\s+/);
    for (const word of role === Role.Counted ? words.concat(words.map(pluralOf)) : words) {
      let hash = EMPTY_HASH;
      for (let i = 0; i < word.length; i++) hash = extendHash(hash, word.charCodeAt(i));
      const slot = slotOf(index, hash);
      index.set([hash, (index[slot + 1] ?? 0) | role | (role & ALSO_NAMES ? 0 : Role.Prose)], slot);
    }
  }
  return index;
}

/** The plural of a counted word, given in either number. */
export function pluralOf(word: string): string {
  if (word.endsWith('s')) return word;
  return word.endsWith('ry') ? `${word.slice(0, -1)}ies` : `${word}s`;
}
