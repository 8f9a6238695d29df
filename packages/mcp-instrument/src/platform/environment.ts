import { processState } from '../process-state.js';

/** Drops the spaces and quotes that an env file or a JSON configuration leaves around a value. */
export function unquote(text: string): string {
  return text
    .trim()
    .replace(/^(["'])(.*)\1$/s, '$2')
    .trim();
}

/** A Worker has `process` only under `nodejs_compat`. */
const processVariables = () => (typeof process === 'object' ? process.env : {});

export const variableNames = (): string[] => Object.keys({ ...processVariables(), ...processState.variables });

/** An environment variable as it was meant. It is empty if it is not set. */
export function readVariable(name: string): string {
  const value = processState.variables?.[name] ?? processVariables()[name];
  if (typeof value === 'string') return unquote(value);
  // A Worker's variables are written in JSON or TOML, where these need no quotes.
  return typeof value === 'boolean' || typeof value === 'number' ? String(value) : '';
}
