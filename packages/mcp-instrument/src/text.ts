import { detach } from '@x/registry';

/** A longer name is no tool's or prompt's. */
export const MAX_NAME_LENGTH = 256;

const MAX_ID_LENGTH = 128;
const UNPRINTABLE = /[\p{C}\p{Zl}\p{Zp}]/gu;

/** Text from outside, cut to 128 characters, with `?` for anything that a terminal or log could act on. */
export const printable = (text: string): string => detach(text.slice(0, MAX_ID_LENGTH)).replace(UNPRINTABLE, '?');

/** An id as a client or a host's callback gives it: text that is not blank, or a number. */
export function idOf(value: unknown): string | undefined {
  if (typeof value === 'string') return value.trim() || undefined;
  return Number.isFinite(value) ? String(value) : undefined;
}

/** Whether a name is what a Python framework gives every server, in `fastmcp` with random digits after it. */
export const isDefaultName = (name: string): boolean => /^(?:FastMCP(?:-[\da-f]{4})?|mcp-server)$/.test(name);
