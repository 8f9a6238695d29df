// `register` for `--import`. It loads the CommonJS build, which starts sooner, because an ES import of one of Node's
// modules runs all that module's lazy getters.
import { createRequire } from 'node:module';

createRequire(import.meta.url)('./register.cjs');
