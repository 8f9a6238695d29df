import { hash } from 'node:crypto';

/** The SHA-256 of a text's UTF-8 bytes. */
export const sha256 = (text: string, encoding: 'hex' | 'base64url'): string => hash('sha256', text, encoding);
