import type { Attributes } from '@opentelemetry/api';
import { ATTR_SERVICE_NAME, ATTR_SERVICE_VERSION } from '@opentelemetry/semantic-conventions';
import { warnOnce } from '../../diagnostics.js';
import { readVariable } from '../../platform/environment.js';
import { findHostPackage, type Manifest } from '../../platform/files.js';
import type { Environment } from './environment.js';
import { id } from './kinds.js';

/** The attributes that name this process on every signal. */
export function readResource(env: Environment): Attributes {
  const { namespace, serviceName, sessionEnv } = env.branding;
  const branded = (key: string) => (namespace ? `${namespace}.${key}` : key);
  const variable = env.variable('RESOURCE_ATTRIBUTES');
  const given = new Map(Object.entries(env.get('RESOURCE_ATTRIBUTES') ?? {}));
  const take = (key: string) => {
    const value = given.get(branded(key)) ?? given.get(key);
    given.delete(key);
    given.delete(branded(key));
    return value;
  };

  if (take('session.id') !== undefined) {
    const message = `The session id in ${variable} is ignored. Set ${sessionEnv}.`;
    warnOnce('OTEL_MCP_INVALID_SETTING', message, 'session.id');
  }
  const runId = take('run.id');
  if (runId !== undefined && !id.parse(runId)) {
    warnOnce('OTEL_MCP_INVALID_SETTING', `run.id in ${variable} must be ${id.expected}. It is ignored.`, 'run.id');
  }

  const host = findHost(env);
  const attributes = {
    [ATTR_SERVICE_VERSION]: host?.version,
    ...Object.fromEntries(given),
    [ATTR_SERVICE_NAME]: env.get('SERVICE_NAME') ?? (given.get(ATTR_SERVICE_NAME) || serviceName) ?? host?.name,
    [branded('session.id')]: env.get('SESSION_ID'),
    [branded('run.id')]: runId && id.parse(runId),
  };
  return Object.fromEntries(Object.entries(attributes).filter(([, value]) => value));
}

/** What names the service when nothing else does. */
function findHost({ branding }: Environment): Manifest | undefined {
  if (branding.embedded) return undefined;
  // On Lambda the entry script is the runtime's, and not the host's.
  const name = readVariable('AWS_LAMBDA_FUNCTION_NAME');
  return name ? { name, version: readVariable('AWS_LAMBDA_FUNCTION_VERSION') } : findHostPackage();
}
