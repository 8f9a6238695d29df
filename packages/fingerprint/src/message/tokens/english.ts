// These lists tell a sentence from a value where the roles of `words.ts` are not enough. They are kept apart from those
// roles so that they change no other verdict.
import { codeAt } from '../../text.js';
import { Role } from './roles.js';
import { rolesOfWord } from './vocabulary.js';

/** Names of what goes wrong: the `deadlock` of `Database deadlock`. */
export const FAULT_WORDS = `abort abuse anomaly backlog backpressure blackout block bottleneck breach breakdown bug
  bust collapse collision compaction conflict congestion contention corruption crash deadline deadlock death
  decline defect degradation delay denial depletion desync disconnect disruption divergence downtime drift
  eviction exhaustion expiry fail failover failure fault flood freeze glitch halt hang hiccup incident
  inconsistency instability interrupt issue lag latency leak limit livelock lockout lockup loop loss maintenance
  malfunction meltdown misconfiguration mismatch miss oom outage overflow overheat overload overrun panic
  partition pressure problem race reboot refusal rejection restart rollback saturation segfault shortage shutdown
  skew slow slowdown spike split-brain stall starvation storm throttle timeout trouble underflow unhealthy unreachable unready
  unresponsive violation`;

/** More words that error messages are written in, each in its base form. */
export const COMMON_WORDS = `abandon able about above absent absolute accept according acknowledge acquire across
  act activate active actual additional adjust admin administrator advance affect against ago alias allocate allow
  almost along alphabet alter always ambiguous among analyse analyze anonymous another answer anymore api appear
  append applicable apply approval approve archive around ask assert assertion assign assume async attach
  authenticate authorise authorize auto automatic available avoid await backend ban base basic become begin behind
  belong below between beyond big bill binary bind blob boot both bound boundary bracket branch break breaker
  bring broker bundle calculate callback caller cancel capable card care case catch cell chain channel chart
  checkout child choice choose chunk circuit circular clean clear click clone codec collect colon combine come
  comma compare compatible compile compress compute concurrent conditional configure confirm consider consistent
  console constant construct constructor consume consumer contain context continue control cookie coordinate
  correct cost current cycle cyclic daily dashboard deactivate debug decimal declare decode decompress decrease
  decrypt deep default define delimiter deliver delivery deny depend deprecate describe descriptor deserialize
  destroy detach detect determine developer dial diff differ different digit dimension direct disable disallow
  discard dispatch display dispose dispute divide division documentation double draft drop during early editor
  effect else embed emit enable encode encounter encrypt end enough ensure enter entire env epoch equal escalate
  establish evaluate even ever every exact exceed except exclude exclusive executable exhaust expand expect expire
  explicit expose extend external extra extract fact fall fallback far fast feature fell few fewer fill final
  finish finite fit fix flush follow force foreign fork form formula forward fraction free fresh fulfil fulfill
  function fund further future gave generate generic git give global go got graph greater group guard happen hard
  health healthy heartbeat hex hide higher hint hit hold hook how however idempotent idle ignore immediate
  immutable implement implicit impossible improper inaccessible include incompatible incomplete inconsistent
  increase indent indicate infinite infinity initial initialise initialize inner inside inspect install instead
  insufficient integrity interface internal interval invoke iterable iterate itself join keep kill know known lack
  language larger late later latest launch layer lead learn lease least leave legal let library license lifetime
  like likely listen listener live local log logic longer look lose lower main make manage mandatory manual many
  mark match math max maximum maybe me mean meant meet migrate min minimum mkdir modify moment monthly most mount
  much multiple mutate mutation namespace native navigate navigation necessary need neither nest nonexistent nor
  normal note notify numeric obtain occur offer often ok okay old omit onboard once ongoing operand operate
  optional origin original otherwise outdated outer output outside overlap override overwrite own pair parallel
  parent parenthesis parser part partial pass past pathspec pause pay perform perhaps period permanent permit
  persist pipe place platform please point poll positional possible postpone precision precondition prefix
  premature prepare present prevent preview previous primary private privilege probably probe proceed produce
  program progress prohibit promise proper protect provide provision public publish purge qualify quit quorum
  quote raise rather raw reach readable readonly real receive recent recognise recognize reconnect recover
  recursion recursive redirect reduce refer refuse regex registry regular reject relate relative reload rely
  remain remote renew reopen repeat replace replicate represent reserve resolution resolver respond rest restrict
  resume retrieve return reuse reverse review revision revoke right roll root rpc runtime safe satisfy saw say
  scandir schedule screen screenshot script second section secure security see seek seem segment select selector
  self separate separator serial serialise serialize serve set settle several shape shell ship shorter show shut
  side sign simple single skip sleep slot smaller so socket soon sorry sort spawn special specific specify split
  sql ssl stack stage standard stat static stay stdin stdout storage strict subscribe succeed success successful
  sufficient suffix suggest supply support sure suspend switch symlink take taken tcp tell temporarily temporary
  terminate their them then there they those though threshold through throw thrown timestamp tls together took top
  trace traceback traffic trail transform translate transport tree trigger truncate trust tuple turn twice unable
  unassigned unbalanced uncaught unclosed undeclared underlying undone unexpectedly unhandled uninitialized unique
  unless unlink unlock unmatched unprocessable unreadable unresolved unsafe unset unsigned unsubscribe
  unterminated untrusted upgrade upper usage use validate validator various view violate virtual visible visit
  void want warn watch way well went what whatever where whether which whitespace who whole whose why wide within
  word work workbook worksheet would wrap writable written wrote yes`;

/** Endings, and what the base form has in their place. */
const INFLECTIONS = 's: es: ies:y ed: ed:e ied:y ing: ing:e ly: ion: ion:e ation: ation:e ment: able: able:e'
  .split(' ')
  .map((row) => {
    const [ending = '', base = ''] = row.split(':');
    return { ending, base, last: codeAt(ending, ending.length - 1) };
  });
const DOUBLED = /(.)\1(?:ed|ing)$/;

let faults: ReadonlySet<string> | undefined;
let common: ReadonlySet<string> | undefined;

/** Whether a word, in any case and number, names something that goes wrong. */
export function isFaultWord(word: string): boolean {
  faults ??= new Set(FAULT_WORDS.split(/\s+/).flatMap((fault) => [fault, `${fault}s`, `${fault}es`]));
  return faults.has(word.toLowerCase());
}

/** Whether a word, in any case and form, is one that error messages are written in. */
export function isCommonWord(word: string): boolean {
  const lower = word.toLowerCase();
  if (isListed(lower)) return true;
  const final = lower === '' ? 0 : codeAt(lower, lower.length - 1);
  for (const { ending, base, last } of INFLECTIONS) {
    if (last !== final || !lower.endsWith(ending)) continue;
    if (isListed(lower.slice(0, -ending.length) + base)) return true;
  }
  return DOUBLED.test(lower) && isListed(lower.replace(DOUBLED, '$1'));
}

function isListed(word: string): boolean {
  common ??= new Set(`${COMMON_WORDS} ${FAULT_WORDS}`.split(/\s+/));
  return common.has(word) || (rolesOfWord(word) & (Role.Prose | Role.Counted | Role.Unit)) !== 0;
}
