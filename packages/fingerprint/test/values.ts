import { computeFingerprint } from '../src/index.js';

export const normalized = (value: unknown) => computeFingerprint(value).inputs.normalizedMessage;

export const toolError = (...texts: string[]) => ({
  isError: true,
  content: texts.map((text) => ({ type: 'text', text })),
});

/** An error with exactly these frames and members. */
export function errorWith(
  message: string,
  frames: string[] = [],
  fields: object = {},
  Class: new (message: string) => Error = Error,
) {
  const error = new Class(message);
  error.stack = [`${error.name}: ${message}`, ...frames.map((frame) => `    at ${frame}`)].join('\n');
  return Object.assign(error, fields);
}
