/** A run of plain characters that no quantifier follows, an escape, a class, the opening of a group, or anything else. */
const PIECES = /(?:[\w :,'<>-](?![?*+{]))+|\\.|\[(?:\\.|[^\]\\])*\]|\((?:\?(?::|<?[=!]))?|\{[\d,]+\}|./g;
const PLAIN = /^[\w :,'<>-]/;
const QUANTIFIER = /^[?*+{]/;

/**
 * Texts of which each match of a pattern holds at least one. They are as long as could be found, which may be empty.
 * The pattern must have no flags, back references, named groups or escapes of more than two characters.
 */
export function literalsOf({ source }: RegExp): string[] {
  return readGroup((source.match(PIECES) ?? []).reverse());
}

/** Takes pieces off the end of the list, up to and with the bracket that closes the group. */
function readGroup(pieces: string[]): string[] {
  const literals: string[] = [];
  let best = [''];
  let bestLength = 0;
  for (let piece = pieces.pop(); piece !== undefined && piece !== ')'; piece = pieces.pop()) {
    if (piece === '|') {
      literals.push(...best);
      best = [''];
      bestLength = 0;
      continue;
    }
    const needed = piece.startsWith('(') ? readGroup(pieces) : [piece];
    if (!(piece === '(?:' || PLAIN.test(piece)) || QUANTIFIER.test(pieces.at(-1) ?? '')) continue;
    const length = Math.min(...needed.map((literal) => literal.length));
    if (length <= bestLength) continue;
    best = needed;
    bestLength = length;
  }
  return literals.concat(best);
}
