/** Masks what varies between occurrences of a message, reading at most `budget` characters. */
export function normalize(text: string, budget: number): string {
  return text
    .slice(0, budget)
    .replaceAll('|', '¦')
    .split(/\s+/)
    .map((word, i, words) => (/[\d/@]/.test(word) && !/status|code|http/i.test(words[i - 1] ?? '') ? '<*>' : word))
    .join(' ');
}
