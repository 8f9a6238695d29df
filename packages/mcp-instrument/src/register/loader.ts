// The hook for a Node that runs module hooks in a thread of their own.
import type { LoadHook } from 'node:module';
import { withHandOver } from './hand-over.js';

export const load: LoadHook = async (url, context, nextLoad) => withHandOver(url, await nextLoad(url, context));
