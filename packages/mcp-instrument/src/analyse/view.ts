import { isObject } from '@x/trackers';
import type { DriftOptions } from '../options.js';
import { FIRST_MODERN_VERSION } from '../tap/methods.js';
import type { Request } from '../tap/record.js';
import { askNamer, subjectOf } from './caller.js';
import { idOf } from './text.js';

/** Who is looking at a tool listing. It is `undefined` where the host's `scope` fails, since tenants would be mixed. */
export function viewOf(request: Request, { scope }: DriftOptions): unknown[] | undefined {
  let tenant;
  if (scope) {
    const answer = askNamer('options.schemaDrift.scope', (given) => scope(given) ?? '', request);
    if (answer === undefined || isObject(answer)) return undefined;
    tenant = idOf(answer);
  }
  const { protocolVersion = '', authInfo } = request;
  const scopes = Array.isArray(authInfo?.scopes) ? [...new Set(authInfo.scopes)].sort() : [];
  return [protocolVersion >= FIRST_MODERN_VERSION ? 'modern' : 'legacy', subjectOf(authInfo), scopes, tenant];
}
