import { Role } from './roles.js';

/** The words of each role, in the order of `roles.ts` and sorted. Adding or removing one changes fingerprints. */
export const WORDS: Readonly<Record<keyof typeof Role, string>> = {
  // The words that hold a sentence together.
  Prose: `access activation active activity add address age agent algorithm allocation amount anything appears
    application array assignment association attachment audience audit authentication authorization availability
    back backup balance batch belongs bigint blank body bool boolean broken browser buffer build built busy cache
    cancel capacity capture category certificate change charge check checksum cipher cleanup close closed comment
    commit complete condition configuration contains content copy corrupt count create creation credentials cursor
    data date dead definition deletion deploy depth destination dict digest disk done down download duration each
    edit empty encoding endpoint engine environment eof escape everything exceeds execute execution expiration
    expression extension false fetch first float format frame frozen full gone grant handle handler handshake hash
    height held help here high history html hung identity inactive info information init initialization insert int
    integer integration invite issuer json just kept large last leader left length less limit link list load
    loading lock logout long lost low manager many map matches memory merge metadata migration mismatch mode model
    more move nan needs negative network never new next nil none nothing notification now null number off offline
    offset old online open other out overdue overflow paid parsing password pattern payload peer pending phone
    plan policy pool port position positive postcode preference preferences price priority process processing
    profile protocol provider proxy publish pull push quantity quota range rate read ready receipt reference
    refresh refund register registration remove rename render replica report reset restore retry role route rule
    run running same save scan scheme search seems send sent sequence settings setup shard share short signature
    signup size small snapshot socket some something source space stale start starting statement stop stopping str
    stream structure stuck subject submit successfully supports sync syntax system tab target template there
    thread timeout title total transfer transition true undefined unpaid up update upload uri url vector
    verification verify version very view webhook weight width window worker write writing wrong xml yaml zero zip`,
  Grammar: `a after all already also an and any are as at be because been before being but by can can't cannot
    could couldn't did didn't do does doesn't due exist exists for found from had has have if in into is isn't it
    its may might missing must no not object of on only or our over per required s shall should since still such
    than that the these this to too under until via was wasn't we were when while will with without won't would
    yet you your`,
  Filler: `a an called is name named the was with`,
  Predicate: `already at by can't cannot could did does doesn't for from had has in is isn't lacks not on to was
    wasn't with`,
  Preposition: `at by for from in matching of on to with`,
  BeforeVerb: `can't cannot couldn't not to`,

  // Words that announce a value, which is masked.
  Entity: `account album article assignee author board branch bucket calendar campaign cart channel city client
    cluster collection company contact container country coupon currency customer database dataset db deployment
    device dir directory doc document domain driver email employee entity file filename folder group host hostname
    id image instance invoice issue item job label locale location login member merchant namespace node order org
    organization owner page partner patient payment pipeline playlist pod product project queue recipient record
    ref region release repo repository resource reviewer room secret sender server session sheet shop sku slug
    store student subscription supplier tag task team tenant ticker ticket timezone topic track transaction user
    username uuid vendor volume warehouse workflow workspace zone`,
  Value: `actual cast char character convert entry found given got input literal near parse provided query
    received string term text token value values`,
  Naming: `called name named`,
  Purpose: `for matching`,
  Source: `from`,
  Lookup: `again enotfound lookup`,
  Stored: `index key`,
  Rejects: `bad convert duplicate exist exists find found illegal incorrect invalid locate malformed parse resolve
    such unexpected unknown unrecognised unrecognized unsupported valid`,

  // Words that mark a name from the program or its schema, which is kept.
  Name: `arg args argument arguments attr attribute attributes campo champ claim class column columns constraint
    directive eigenschaft element enum feld field fields filter flag flags function header headers helper
    identifier index key keys keyword member method operator option options param parameter parameters params
    permission permissions pointer prompt prop properties property propiedad propriété reading relation schema
    scope scopes setting symbol table tool type var variable variables параметр поле свойство 参数 字段 属性 필드`,
  Module: `dependency export import method module named package plugin pointer type`,
  BeforeName: `and at destructure either expected expecting from in into missing of on one or path require
    required requires`,
  AfterName: `argument attribute claim column command expected field flag function header method module must
    object operator option parameter property required should table type variable`,
  Setting: `action cmd command component event kind level op operation phase pointer service stage state step
    syscall type`,
  Schema: `config expected expecting invalid missing required requires validation value values wait waiting`,
  Modifier: `active anthropic aws azure child chrome confluence current default discord docker elasticsearch
    firefox gcp git github gitlab given google java jira kafka kubernetes linear local mongo mongodb mysql new
    notion npm old openai parent paypal postgres postgresql primary python rabbitmq redis remote salesforce
    sendgrid shopify slack source sqlite stripe target twilio`,
  Contacts: `authenticate call cast connect connecting connection convert error reply request response`,

  // Words that mark a code or another message, which is kept.
  Message: `because cause desc description detail details err error errors exception failed failure fatal message
    msg reason responded response returned said says stderr warning`,
  Code: `code codice codigo código errcode errno errorcode estado exit exitcode exited fehlercode hresult rc
    signal sqlstate status statuscode statut код статус コード ステータス 状态 状态码 错误代码 错误码 코드`,
  Status: `answered http https replied responded response returned returns upstream`,
  Method: `delete get head patch post put`,
  Outcome: `api conflict denied forbidden found gateway limited refused rejected request unauthorized unavailable`,

  // Words that themselves vary between occurrences.
  Date: `am apr april aug august bst cdt cest cet cst dec december edt est feb february fri friday gmt ist jan
    january jst jul july jun june mar march may mdt mon monday mst nov november oct october pdt pm pst sat
    saturday sep sept september sun sunday thu thursday tue tuesday utc wed wednesday`,
  Unit: `b byte bytes day days eur gb gbp gib h hour hours hr hrs kb kib m mb mib millis millisecond milliseconds
    min mins minute minutes month months ms ns percent s sec second seconds secs tb tib us usd week weeks year
    years µs`,
  Counted: `argument attempt byte char character connection credit element entry error field file issue item job
    key line message node page problem record request result retry row seat task test time token try unit user`,
  Localhost: `localhost`,
};
