import { unquote } from '../../platform/environment.js';
import { readTextFile } from '../../platform/files.js';

/** A kind of value that a variable can hold. */
export interface Kind<T> {
  /** Completes "X must be ...". */
  readonly expected: string;
  /** Gives `undefined`, or throws, for text that is no such value. */
  parse(text: string): T | undefined;
}

/** An endpoint as typed. Without a scheme, other settings decide on TLS. */
export interface CollectorAddress {
  readonly scheme: 'http' | 'https' | undefined;
  readonly rest: string;
}

/** Node fires a longer timer at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

function number(expected: string, accepts: (value: number) => boolean): Kind<number> {
  return { expected, parse: (text) => (accepts(Number(text)) ? Number(text) : undefined) };
}

function pairs(expected: string, accepts: (key: string, value: string) => boolean): Kind<Record<string, string>> {
  return {
    expected,
    parse(text) {
      const entries: [string, string][] = [];
      for (const item of text.split(',').filter((part) => part.trim())) {
        const at = item.indexOf('=');
        const key = decodeURIComponent(item.slice(0, at).trim());
        const value = decodeURIComponent(unquote(item.slice(at + 1)));
        if (at < 0 || !accepts(key, value)) return undefined;
        entries.push([key, value]);
      }
      return Object.fromEntries(entries);
    },
  };
}

/** One of a few words, in any letter case. */
export function oneOf<const Word extends string>(...words: Word[]): Kind<Word> {
  return {
    expected: `one of ${words.join(', ')}`,
    parse: (text) => words.find((word) => word === text.toLowerCase()),
  };
}

const FLAGS = new Map([
  ['true', true],
  ['false', false],
]);

export const flag: Kind<boolean> = { expected: 'true or false', parse: (text) => FLAGS.get(text.toLowerCase()) };

export const text: Kind<string> = { expected: 'text', parse: (value) => value };

export const id: Kind<string> = {
  expected: '1 to 128 characters from A-Z, a-z, 0-9 and . _ : -',
  parse: (value) => (/^[A-Za-z0-9._:-]{1,128}$/.test(value) ? value : undefined),
};

export const count = number(
  `a whole number from 1 to ${LONGEST_TIMER_MS}, without a unit`,
  (value) => Number.isInteger(value) && value > 0 && value <= LONGEST_TIMER_MS,
);

export const seconds = number('a positive number of seconds, without a unit', (value) => value > 0 && value < Infinity);

export const ratio = number('a number from 0 to 1', (value) => value >= 0 && value <= 1);

export const attributes = pairs('key=value pairs between commas, with %2C for a comma and %25 for %', (key) => !!key);

export const headers = pairs(
  'name=value pairs between commas, in printable ASCII, with %2C for a comma and %25 for %',
  (name, value) => /^[\w.-]+$/.test(name) && /^[ -~]*$/.test(value),
);

export const endpoint: Kind<CollectorAddress> = {
  expected: 'an http or https URL, or host:port',
  parse(value) {
    const [, scheme, rest = ''] = /^(?:(https?):\/\/)?(.*)$/i.exec(value) ?? [];
    // URL would take a mistyped scheme, as in `http//host`, or a lone port for the host's name.
    if (/^(https?\b(?![.-])|\d+$|\/)|^[^/]*:\//i.test(rest) || !URL.canParse(`http://${rest}`)) return undefined;
    return { scheme: scheme?.toLowerCase() as CollectorAddress['scheme'], rest };
  },
};

export const pemFile: Kind<string> = {
  expected: 'the path of a readable PEM file (use an absolute one; ~ is not expanded)',
  parse(path) {
    const content = readTextFile(path);
    return content.includes('-----BEGIN ') ? content : undefined;
  },
};
