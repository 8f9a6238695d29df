// Web Crypto can only hash asynchronously. The build inlines this library, so it is no dependency.
import { sha256 as digest } from '@noble/hashes/sha2';
import { bytesToHex } from '@noble/hashes/utils';
import type * as node from '../hash.js';

export const sha256: typeof node.sha256 = (text) => bytesToHex(digest(text));
