import { hash } from 'node:crypto';

/** 22 characters (132 bits) that stand for a tuple of JSON values. Parts cannot run into each other. */
export const digest = (...parts: readonly unknown[]): string =>
  hash('sha256', JSON.stringify(parts), 'base64url').slice(0, 22);
