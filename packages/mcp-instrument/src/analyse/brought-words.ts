// Masking guesses which words of a message are values. For the journal, no word that the request brought may stay.
import type { WireRequest } from '../tap/wire/exchange.js';

const MAX_CHARS = 1_000_000;
const MAX_NODES = 20_000;
const MASK = '<*>';

/** Headers whose words, such as "application" and "localhost", are the protocol's and not the caller's. */
const STANDARD_HEADER =
  /^(?:accept.*|content-(?:type|length|encoding)|connection|host|transfer-encoding|sec-fetch-.*|mcp-(?:protocol-version|method|name))$/;

/** Words that errors are made of, and that say nothing about a caller. */
const PLAIN_WORDS = new Set(
  'error failed found invalid must with from that this have than more only does such exist type name file required expected string number true false null'.split(
    ' ',
  ),
);

/** In lower case and without accents, since a server may repeat "José" as "JOSE", and "Straße" as "STRASSE". */
const folded = (text: string) =>
  text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .toUpperCase()
    .toLowerCase()
    .normalize();

/** All the text in a request's arguments, `_meta`, headers, credentials and answers, folded. Past 1 MB there is none. */
export function broughtText({ params, headers, authInfo, session }: WireRequest): string | undefined {
  const { name: _target, _meta: meta, ...rest } = params;
  const ownHeaders = Object.entries(headers?.all() ?? {}).filter(([name]) => !STANDARD_HEADER.test(name));
  const ownMeta = Object.entries(meta ?? {}).filter(([key]) => !key.startsWith('io.modelcontextprotocol/'));
  const queue: unknown[] = [
    ...Object.values(rest),
    ...[...ownHeaders, ...ownMeta].map(([, value]) => value as unknown),
  ];
  queue.push(...session.answers, authInfo?.token, authInfo?.clientId, ...Object.values(authInfo?.extra ?? {}));
  let text = '';
  for (const value of queue) {
    if (typeof value === 'string' || typeof value === 'number') text += ` ${value}`;
    else if (typeof value === 'object' && value !== null) {
      const inner: unknown[] = Array.isArray(value) ? value : Object.entries(value).flat();
      if (queue.length + inner.length > MAX_NODES) return undefined;
      queue.push(...inner);
    }
    if (text.length > MAX_CHARS) return undefined;
  }
  return folded(`${text} `).replace(/[^\p{L}\p{N}]+/gu, ' ');
}

/** Masks each word of a message that is in `brought`, or that holds one of its longer words. The names in `keep` stay. */
export function withoutBrought(message: string, brought: string, keep: readonly string[] = []): string {
  const kept = new Set(keep.flatMap((path) => folded(path).split(/[^\p{L}\p{N}]+/u)));
  const lower = folded(message);
  const within = [...new Set(brought.match(/\S{5,}/g))].filter(
    (it) => lower.includes(it) && !kept.has(it) && !PLAIN_WORDS.has(it),
  );
  const isBrought = (word: string) => {
    if (word.length < 3 || kept.has(word) || PLAIN_WORDS.has(word)) return false;
    if (word.length === 3) return !/^(?:the|not|for|and|was|has|are|can)$/.test(word) && brought.includes(` ${word} `);
    if (word.length === 4) return brought.includes(` ${word} `);
    // A long word may be a value that was cut, or that was joined to something else.
    const pieces = word.length < 12 ? [word.length === 5 ? ` ${word}` : word] : [word.slice(0, 8), word.slice(-8)];
    return pieces.some((piece) => brought.includes(piece)) || within.some((it) => word.includes(it));
  };
  return message
    .replace(/[\p{L}\p{N}]+/gu, (word) => (isBrought(folded(word)) ? MASK : word))
    .replace(/<\*>(?:[ _-]?<\*>)+/g, MASK);
}
