import { Stop } from '../command.js';

/** Reads `--target`. A URL may hold a secret, so no message repeats it. */
export function parseTarget(text: string): URL {
  const whole = text.includes('://') ? text : `http://${text}`;
  const url = URL.canParse(whole) ? new URL(whole) : undefined;
  if (!url || !['http:', 'https:'].includes(url.protocol) || /^(?:https?\b[:/]|\/|\d+$)(?!\/\/)/i.test(text)) {
    throw new Stop('--target must be an http or https URL, such as http://localhost:3000/mcp.');
  }
  if (url.username || url.password) {
    throw new Stop('--target must hold no user name or password. Let the client send an Authorization header.');
  }
  return url;
}
