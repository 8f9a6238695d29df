/** Drops the spaces and quotes that an env file or a JSON configuration leaves around a value. */
export function unquote(text: string): string {
  return text
    .trim()
    .replace(/^(["'])(.*)\1$/s, '$2')
    .trim();
}

/** An environment variable as it was meant. It is empty if it is not set. */
export function readVariable(name: string): string {
  const text = process.env[name];
  return text ? unquote(text) : '';
}
