import { isObject } from '@x/trackers';
import type { DriftOptions } from '../options.js';
import { FIRST_MODERN_VERSION } from '../tap/methods.js';
import type { Request } from '../tap/record.js';
import { askNamer, subjectOf } from './caller.js';

const keysOf = (value: unknown) => (isObject(value) ? Object.keys(value).sort() : []);

/** Who is looking at a tool listing. It is `undefined` where the host's `scope` fails, since tenants would be mixed. */
export function viewOf(request: Request, { scope }: DriftOptions): unknown[] | undefined {
  const tenant = scope ? askNamer('options.schemaDrift.scope', scope, request) : '';
  if (tenant === undefined) return undefined;
  const { protocolVersion = '', authInfo, clientCapabilities: can } = request;
  return [
    protocolVersion >= FIRST_MODERN_VERSION ? 'modern' : 'legacy',
    subjectOf(authInfo),
    Array.isArray(authInfo?.scopes) ? [...new Set(authInfo.scopes)].sort() : [],
    [...keysOf(can), ...keysOf(isObject(can) && can.extensions)],
    tenant,
  ];
}
