import { version } from '../../../package.json';

/** The version of the instrumentation scope, which is the package's. */
export const SCOPE_VERSION = version;
