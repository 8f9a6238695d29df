// The ES form of `register`. Importing one of Node's modules runs all its lazy getters, so CommonJS starts a server sooner.
import { createRequire } from 'node:module';

createRequire(import.meta.url)('./register.cjs');
