import { sha256 } from './platform/hash.js';

/** 22 characters (132 bits) that stand for a tuple of JSON values. `('ab', 'c')` and `('a', 'bc')` differ. */
export const digest = (...parts: readonly unknown[]): string => sha256(JSON.stringify(parts), 'base64url').slice(0, 22);
