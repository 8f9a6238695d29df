const MAX_LENGTH = 64;
const ERROR_BASES = new Set(['Error', 'DOMException']);
const IDENTIFIER = /^[\p{L}_$][\p{L}\d_$]*$/u;
const ERROR_CLASS = /^(?:[A-Z][A-Za-z\d]*)?(?:Error|Exception)$/;
const BUNDLER_MARKS = /^_+|\$\d+$|(?<=Error|Exception)\d$/g;

const constructorNames = new WeakMap<object, string>();

/** The class of a thrown object. It is exported with telemetry by default, so it must never be somebody's data. */
export function classOf(value: Readonly<Record<string, unknown>>): string {
  const own = constructorName(value.constructor);
  const isBase = ERROR_BASES.has(own);
  // A name of three characters or fewer is a minifier's, and changes with each build.
  if (own.length > 3 && !isBase && own !== 'Object') return own;
  if (isBase || Object.prototype.toString.call(value) === '[object Error]') return toIdentifier(value.name) || 'Error';
  if (typeof value.message !== 'string') return 'Object';
  // Anything else may be a database row, whose `name` is a person's.
  const name = toIdentifier(value.name);
  if (ERROR_CLASS.test(name)) return name;
  return Number.isInteger(value.code) ? 'ProtocolError' : 'Object';
}

function constructorName(constructor: unknown): string {
  if (typeof constructor !== 'function') return '';
  let name = constructorNames.get(constructor);
  if (name === undefined) constructorNames.set(constructor, (name = toIdentifier(constructor.name)));
  return name;
}

function toIdentifier(name: unknown): string {
  if (name === 'Error') return name;
  if (typeof name !== 'string' || name.length > MAX_LENGTH || !IDENTIFIER.test(name)) return '';
  return name.replace(BUNDLER_MARKS, '');
}
