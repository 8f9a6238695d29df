import { codeAt } from '../../text.js';
import { MASK } from './token.js';

/**
 * The surprise, in bits as one hex digit, of each letter after another in English words and identifiers. Rows are the
 * first letter and columns the second; both start with the edge of a word, then run from a to z.
 */
const BITS = [
  'c45344565487545548434565999',
  '59544a85c5b7353c5b34266786a',
  '43768397c46727a37c4463ccc5c',
  '439693bb35c459a28a4635aba7c',
  '15986288939c6a958b658599a7c',
  '25843667979a55386733586857c',
  '44a7733aa2cc4c73cc45648c95c',
  '1489b39654cc5745ab45859cc89',
  '32a992cac3b986839a4756ccc69',
  '75645555cbc9452359543a5c7c6',
  '439991999599779499939395999',
  '26776276b3bb685969b486b7b8b',
  '33786278a3ca3aa37ca5557ac4c',
  '335b82b9c3c975833cc595cca8c',
  '3494447384b778657a833669c8a',
  '56655866b6b644255c355455899',
  '4389738954c849934c35458ca8c',
  '498999999799998789999097999',
  '33966276b3c775648a544678b5c',
  '25b5a37b54c777855b843598b6c',
  '24b6828942cc78a47c4455c8a5c',
  '75456466c5cc34384c333b9c8cc',
  '43c7c1c8c2cc98c4cc9898caccc',
  '338873b843b86b447b4498b79bb',
  '2584837b73bb97773b982bbbb6b',
  '18679578a5cc55453c946897cc9',
  '437991899399599489999998989',
].join('');
const ROW_LENGTH = 27;

/** The surprise of a letter drawn at random from one case. */
const RANDOM_BITS = 4.7;
/** What an acronym inside an identifier costs on top of its letters. */
const ACRONYM_BITS = 3;
/** A run is random if it takes this many more bits as a word. Jargon is often lower-case, so that margin is wider. */
const MARGIN_MIXED = 4;
const MARGIN_ONE_CASE = 10;
const MIN_LENGTH = 6;
const PLAIN = /^[a-z]+$/;
const RUNS = /[A-Za-z]+/g;
const PARTS = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g;
const MIXED = /[a-z][A-Z]|[A-Z]{2}[a-z]/;
const CODE = /^(?:E[A-Z]+$|[A-Z]+_[A-Z_]+$)|(?:Error|Exception)$/;

/** Masks ids that hold no digit. The test is slow, so it runs once for a masked text and not for each occurrence. */
export function withoutRandomIds(text: string): string {
  let out = '';
  let copied = 0;
  let start = 0;
  let isPlain = true;
  for (let at = 0, { length } = text; at <= length; at++) {
    const code = at < length ? codeAt(text, at) : 0;
    if (code >= 0x61 && code <= 0x7a) continue;
    if (code >= 0x41 && code <= 0x5a) isPlain &&= at === start;
    else if ((code >= 0x30 && code <= 0x39) || code === 0x5f || code === 0x2d) isPlain = false;
    else {
      // Most words are small letters after at most one capital, and can be weighed where they stand.
      if (at - start >= MIN_LENGTH && (isPlain ? isUnlikely(text, start, at) : isRandom(text.slice(start, at)))) {
        out += text.slice(copied, start) + MASK;
        copied = at;
      }
      start = at + 1;
      isPlain = true;
    }
  }
  return copied === 0 ? text : out + text.slice(copied);
}

/** Whether letters were drawn at random, as in an id that happens to hold no digit. */
export function isRandom(word: string): boolean {
  if (word.length < MIN_LENGTH) return false;
  if (PLAIN.test(word)) return isUnlikely(word);
  if (CODE.test(word)) return false;
  const runs = word.match(RUNS) ?? [];
  if (!MIXED.test(word)) return runs.some((run) => run.length >= MIN_LENGTH && isUnlikely(run));
  // A prefix such as `req_` is a word, so only runs of mixed case are weighed.
  return runs.reduce((sum, run) => sum + (MIXED.test(run) ? excessBits(run) : 0), 0) > MARGIN_MIXED;
}

function isUnlikely(text: string, start = 0, end = text.length): boolean {
  return wordBits(text, start, end) - (end - start) * RANDOM_BITS > MARGIN_ONE_CASE;
}

/** How many more bits a run takes as camel case than as random letters of either case. */
function excessBits(run: string): number {
  let bits = -run.length * (RANDOM_BITS + 1);
  for (const part of run.match(PARTS) ?? []) {
    const acronym = part === part.toUpperCase();
    bits += acronym ? ACRONYM_BITS + Math.min(wordBits(part), (part.length + 1) * RANDOM_BITS) : wordBits(part);
  }
  return bits;
}

function wordBits(text: string, start = 0, end = text.length): number {
  let bits = 0;
  let previous = 0;
  for (let i = start; i <= end; i++) {
    const letter = i < end ? codeAt(text, i) & 31 : 0;
    const digit = codeAt(BITS, previous * ROW_LENGTH + letter);
    bits += digit > 0x60 ? digit - 0x57 : digit - 0x30;
    previous = letter;
  }
  return bits;
}
