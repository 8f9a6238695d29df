// How every package checks the options that a host gives it.

/** Throws a `TypeError` that names the option at `path`, and never its value. */
export type Check = (value: unknown, path: string) => void;

type Members = Readonly<Record<string, unknown>>;

/** `expected` completes the sentence "The option must be ...". */
const is =
  (expected: string, test: (value: unknown) => boolean): Check =>
  (value, path) => {
    if (!test(value)) throw new TypeError(`${path} must be ${expected}.`);
  };

const flag = is('true or false', (value) => typeof value === 'boolean');
const text = is('a string', (value) => typeof value === 'string');
const callback = is('a function', (value) => typeof value === 'function');
const amount = is('a number, zero or more', (value) => Number.isFinite(value) && (value as number) >= 0);
const duration = is('a positive number of milliseconds', (value) => Number.isFinite(value) && (value as number) > 0);
const object = is('an object', (value) => typeof value === 'object' && value !== null && !Array.isArray(value));

const integer = (least: number): Check =>
  is(`an integer, ${least} or more`, (value) => Number.isSafeInteger(value) && (value as number) >= least);

const matching = (expected: string, pattern: RegExp): Check =>
  is(expected, (value) => typeof value === 'string' && pattern.test(value));

const oneOf = (...choices: string[]): Check =>
  is(`one of ${choices.join(', ')}`, (value) => choices.includes(value as string));

/** An object with these methods. */
const having = (expected: string, ...methods: string[]): Check =>
  is(expected, (value) => methods.every((method) => typeof (value as Members | undefined)?.[method] === 'function'));

const each =
  (container: Check, inner: Check): Check =>
  (value, path) => {
    container(value, path);
    for (const [key, item] of Object.entries(value as object))
      inner(item, `${path}[${Array.isArray(value) ? key : JSON.stringify(key)}]`);
  };

const listOf = (item: Check): Check => each(is('an array', Array.isArray), item);

/** An object with any keys. */
const mapOf = (item: Check): Check => each(object, item);

/** An object with these keys and no others. One that is not `required` may be absent or `undefined`. */
function members(checks: Readonly<Record<string, Check>>, ...required: string[]): Check {
  const known = new Map(Object.entries(checks));
  return (value, path) => {
    object(value, path);
    const given = value as Members;
    for (const key of [...required, ...Object.keys(given)]) {
      const member = known.get(key);
      if (!member) throw new TypeError(`${path}.${key} is not an option. Use one of: ${[...known.keys()].join(', ')}.`);
      if (given[key] !== undefined || required.includes(key)) member(given[key], `${path}.${key}`);
    }
  };
}

/** The checks, and the functions that make them. */
export const check = {
  is,
  flag,
  text,
  callback,
  amount,
  duration,
  integer,
  matching,
  oneOf,
  having,
  listOf,
  mapOf,
  members,
};
