import { escaped } from '@x/mcp-instrument/internal';

const MAX_LENGTH = 200_000;

/** Text as the page gets it: line breaks stay, and characters that are invisible or reorder a line are spelled out. */
export const forPage = (text: string): string => escaped(text, MAX_LENGTH).replace(/(?:\\u\{d\})?\\u\{a\}/g, '\n');

/** Every text goes to the page through this. So a name that comes back in a link is as `forPage` wrote it. */
export const jsonForPage = (value: unknown): string =>
  JSON.stringify(value, (_key, member: unknown) => (typeof member === 'string' ? forPage(member) : member));

/** Whether a name from the journal is the one that a link names. */
export const matchesLink = (name: string | undefined, inLink: string | undefined): boolean =>
  name === inLink || (name !== undefined && /[^ -~]/.test(name) && forPage(name) === inLink);

/**
 * A search finds texts that, as the page shows them, hold each of its words in any letter case. A word
 * may have been pasted with the brackets or quotes that `report` puts around it.
 */
export function finderOf(search = ''): (texts: readonly (string | undefined)[]) => boolean {
  const words = search
    .toLowerCase()
    .match(/\S+/g)
    ?.map((word) => word.replace(/^["[](?=.)|(?<=.)["\]]$/g, ''));
  if (!words) return () => true;
  return (texts) => {
    const text = forPage(texts.join(' ')).toLowerCase();
    return words.every((word) => text.includes(word));
  };
}
