import { homedir } from 'node:os';
import { resolve } from 'node:path';

/** A path from a setting, made absolute. A desktop client starts a server with no shell, so a `~` is still in it. */
export const typedPath = (given: string): string => resolve(given.trim().replace(/^~(?=$|[\\/])/, homedir));
