import { codeAt } from '../../text.js';
import { Gap, Has } from './token.js';

/** Sets of Latin-1 characters and what each is. Later rows win. */
type Rows = readonly (readonly [RegExp, number])[];

const KIND_ROWS: Rows = [
  [/[a-z$ª-ºß-öø-ÿ]/, Has.Lower],
  [/[A-ZÀ-ÖØ-Þ]/, Has.Upper],
  [/\d/, Has.Digit],
  [/_/, Has.Underscore],
  [/-/, Has.Dash],
  [/\./, Has.Dot],
  [/:/, Has.Colon],
  [/[/\\]/, Has.Slash],
  [/[@#%+~*£¥]/, Has.Symbol],
  [/[«»]/, 0],
];
const GAP_ROWS: Rows = [
  [/./s, Gap.Other],
  [/[^!-~¡-ÿ]/, Gap.Space],
  [/:/, Gap.Colon],
  [/=/, Gap.Equals],
  [/[,|¦]/, Gap.Comma],
  [/[.;!?]/, Gap.Stop],
  [/[([{]/, Gap.Open],
  [/[)\]}]/, Gap.Close],
];
const WIDE_GAPS: Readonly<Record<string, number>> = {
  '：': Gap.Colon,
  '，': Gap.Comma,
  '、': Gap.Comma,
  '。': Gap.Stop,
};

/** The rows as tables. They are filled on first use, so that a program that never fails does not pay for them. */
const KINDS = new Uint16Array(256);
const GAPS = new Uint16Array(256);
let tabulated = false;

/** Call it before `kindOf`, `kindAt` or `gapAt`. */
export function fillTables(): void {
  if (!tabulated) tabulate();
}

function tabulate(): void {
  const latin1 = String.fromCharCode(...KINDS.keys());
  for (const [table, rows] of [
    [KINDS, KIND_ROWS],
    [GAPS, GAP_ROWS],
  ] as const) {
    for (const [chars, value] of rows)
      for (const char of latin1.match(new RegExp(chars, 'gs')) ?? []) table[char.charCodeAt(0)] = value;
  }
  tabulated = true;
}

/** The `Has` bit of a character; 0 if it is no part of a word. */
export function kindOf(code: number): number {
  return code < 256 ? (KINDS[code] ?? 0) : wideKind(code);
}

export function kindAt(text: string, index: number): number {
  return index < text.length ? kindOf(codeAt(text, index)) : 0;
}

/** The `Gap` bit of a character that stands between tokens. */
export function gapAt(text: string, index: number): number {
  const code = codeAt(text, index);
  return code < 256 ? (GAPS[code] ?? 0) : (WIDE_GAPS[text.charAt(index)] ?? Gap.Other);
}

function wideKind(code: number): number {
  // Arabic-Indic, Persian, Devanagari and full-width digits.
  if (within(code, 0x660, 0x669) || within(code, 0x6f0, 0x6f9) || within(code, 0x966, 0x96f)) return Has.Digit;
  if (within(code, 0xff10, 0xff19)) return Has.Digit;
  if (within(code, 0x20a0, 0x20bf)) return Has.Symbol;
  if (within(code, 0xe00, 0xeff) || within(code, 0x3040, 0xd7ff)) return Has.Ideograph;
  return code < 0x2000 ? Has.Lower : 0;
}

function within(code: number, first: number, last: number): boolean {
  return code >= first && code <= last;
}
